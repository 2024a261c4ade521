// One seat's luck and skill through a game, and its worst moves.
import type { Component } from "../component";
import { button, fill, html, show } from "../dom";
import type { Page } from "../page";
import { isPending } from "../state";
import type { ReplaySnapshot, ReviewState } from "../wire";
import { luckChart } from "./luck_chart";
import { swingList } from "./win_chart";

const WINNING =
  "The probability of winning supposes that both sides play as Hard does from there on. " +
  "A swing is a choice if the square chosen mattered more than how it turned out.";

export function reviewPanel(page: Page<ReplaySnapshot>): Component {
  const element = html("div", {
    class: "sb-review sb-scrolls",
    role: "group",
    "aria-label": "Review",
    tabindex: 0,
  });
  const chart = html("div");
  const swings = swingList(page);
  const parts = ({ luckText, skillText, grades, pencil, worst, caveat }: ReviewState): Node[] => [
    html("div", "sb-verdict", html("strong", "sb-skill", skillText), html("strong", "sb-luck", luckText)),
    html(
      "div",
      "sb-group",
      ...worst.map(({ step, text }) => button(text, () => page.send({ do: "go", value: step }))),
    ),
    ...(worst.length && !page.state.saved
      ? [button("Retry the worst", () => page.send({ do: "retry" }), "sb-primary")]
      : []),
    ...(pencil ? [html("p", {}, pencil)] : []),
    swings.element,
    chart,
    html("p", {}, grades),
    html(
      "details",
      "sb-fine-print",
      html("summary", {}, "How this is worked out"),
      html("p", {}, caveat),
      html("p", {}, "The dashed line adds up the expected hits that were given up against the best play."),
      ...(page.state.winChart ? [html("p", {}, WINNING)] : []),
    ),
  ];
  return {
    element,
    draw() {
      const { review, moveNoun, step } = page.state;
      show(element, review);
      if (isPending(review)) fill(element, review, () => [html("p", {}, `Grading the ${moveNoun}s…`)]);
      else if (review) {
        // The chart alone changes with the step, so that a pressed button keeps the focus.
        fill(element, review, parts);
        fill(chart, [review, step], () => [luckChart(review, page.state)]);
        swings.draw();
      }
    },
  };
}
