// The rows that every screen is built from.
import { html } from "./dom";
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
  page.root.append(
    html(
      "div",
      "sb-bar",
      html("span", "sb-title", title),
      ...controls,
      html("div", "sb-group sb-folds", ...folds),
    ),
    html("div", "sb-news", page.status, ...actions),
    strip ?? "",
    html("div", "sb-main", ...main),
    page.problems,
  );
}
