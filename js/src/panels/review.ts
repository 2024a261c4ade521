// One seat's luck and skill through a game, and its worst moves.
import type { Component } from "../component";
import { button, fill, html, show } from "../dom";
import type { Page } from "../page";
import { isPending } from "../state";
import type { ReplaySnapshot, ReviewState } from "../wire";
import { luckChart } from "./luck_chart";
import { winChart } from "./win_chart";

export function reviewPanel(page: Page<ReplaySnapshot>): Component {
  const element = html("div", {
    class: "sb-review sb-scrolls",
    role: "group",
    "aria-label": "Review",
    tabindex: 0,
  });
  const chart = html("div");
  const winning = winChart(page);
  const parts = ({ luckText, skillText, grades, pencil, worst, caveat }: ReviewState): Node[] => [
    html("div", "sb-past", html("strong", "sb-skill", skillText), html("strong", "sb-luck", luckText)),
    html(
      "div",
      "sb-group",
      ...worst.map(({ step, text }) => button(text, () => page.send({ do: "go", value: step }))),
    ),
    ...(worst.length && !page.state.saved
      ? [button("Retry the worst", () => page.send({ do: "retry" }), "sb-primary")]
      : []),
    ...(pencil ? [html("p", {}, pencil)] : []),
    winning.element,
    chart,
    html("p", {}, "The dashed line adds up the expected hits that were given up against the best play."),
    html("p", {}, grades),
    html("p", "sb-fine-print", caveat),
  ];
  return {
    element,
    draw() {
      const { review, moveNoun } = page.state;
      show(element, review);
      if (isPending(review)) fill(element, review, () => [html("p", {}, `Grading the ${moveNoun}s…`)]);
      else if (review) {
        // The chart alone changes with the step, so that a pressed button keeps the focus.
        fill(element, { ...review, at: 0 }, parts);
        fill(chart, review, () => [luckChart(review, moveNoun)]);
        winning.draw();
      }
    },
  };
}
