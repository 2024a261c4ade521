// Under the boards: an error in the kernel with its traceback, and notices about stored data.
import type { Component } from "../component";
import { button, fill, html, show, write } from "../dom";
import type { Page } from "../page";
import type { Snapshot } from "../wire";

export function problems(page: Page<Snapshot>): Component {
  const [summary, traceback, notices] = [html("summary"), html("pre", { tabindex: 0 }), html("div")];
  const alert = html(
    "div",
    { class: "sb-error", role: "alert" },
    html("details", {}, summary, traceback),
    button("Dismiss", () => page.send({ do: "dismiss" })),
  );
  return {
    element: html("div", "sb-problems", alert, notices),
    draw() {
      const { error } = page.state;
      show(alert, error);
      write(summary, error ? `Error in the kernel. ${error.summary}` : "");
      write(traceback, error?.traceback ?? "");
      fill(notices, page.state.notices, (texts) => texts.map((text) => html("p", "sb-notice", text)));
    },
  };
}
