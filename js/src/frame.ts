// The rows that every screen is built from.
import { button, html } from "./dom";
import type { Page } from "./page";
import type { PageState } from "./wire";

interface Parts {
  title: string;
  controls?: Node[];
  /** Sheets, at the right end of the bar. */
  folds?: Node[];
  /** Buttons beside the status line. */
  actions?: Node[];
  strip?: Node;
  main: Node[];
}

export function frame(
  page: Page<PageState>,
  { title, controls = [], folds = [], actions = [], strip, main }: Parts,
): void {
  const back = page.state.back ? [button("Close", () => page.send({ do: "back" }))] : [];
  page.root.append(
    html(
      "div",
      "sb-bar",
      html("span", "sb-title", title),
      ...controls,
      html("div", "sb-group sb-folds", ...folds, ...back),
    ),
    html("div", "sb-news", page.status, ...actions),
    strip ?? "",
    html("div", "sb-main", ...main),
    page.problems,
  );
}
