// The rows that every screen is built from.
import { reportSelection } from "./board/selection";
import { type Component, drawAll, group, when } from "./component";
import { button, html } from "./dom";
import type { Page } from "./page";
import { fullScreenButton } from "./panels/full_screen";
import { menuSheet, waitingLine } from "./panels/menu";
import type { Snapshot } from "./wire";

type Part = Component | HTMLElement;

interface Parts {
  title: string;
  controls?: Part[];
  /** Sheets, at the right end of the bar. */
  folds?: Part[];
  /** Buttons beside the status line. A question takes their place. */
  actions?: Part[];
  strip?: Part[];
  main: Part[];
}

/** Puts the parts on the page, and returns the function that draws them all. */
export function frame(
  page: Page<Snapshot>,
  { title, controls = [], folds = [], actions = [], strip = [], main }: Parts,
): () => void {
  const back = page.state.back ? [button("Close", () => page.send({ do: "back" }))] : [];
  const rows = [
    waitingLine(page),
    group(html("div", "sb-bar", html("span", "sb-title", title)), [
      ...controls,
      group(html("div", "sb-group sb-folds"), [
        ...folds,
        menuSheet(page),
        fullScreenButton(page.widget),
        ...back,
      ]),
    ]),
    group(html("div", "sb-console"), [
      group(html("div", "sb-news", page.status), [
        page.question,
        when(() => !page.question.text, group(html("div", "sb-slot"), actions)),
      ]),
      ...strip,
    ]),
    group(html("div", "sb-main"), main),
    ...(strip.includes(page.problems) ? [] : [page.problems]),
  ];
  reportSelection(page);
  page.root.classList.toggle("sb-with-strip", strip.length > 0);
  page.root.append(...rows.map(({ element }) => element));
  return () => drawAll(rows);
}
