// One seat's luck and skill through a game, and its worst shots.

import type { Component } from "../component";
import { button, fill, html, set, show, svg } from "../dom";
import { isPending } from "../state";
import type { Command, Pending, ReviewState } from "../wire";

export class ReviewPanel implements Component {
  readonly element = html("div", {
    class: "sb-review sb-scrolls",
    role: "group",
    "aria-label": "Review",
    tabindex: 0,
  });
  private readonly now = svg("path", { class: "sb-now" });

  constructor(
    private readonly review: () => ReviewState | Pending | null,
    private readonly send: (command: Command) => void,
  ) {}

  draw(): void {
    const review = this.review();
    show(this.element, review);
    if (!review) return;
    if (isPending(review)) {
      fill(this.element, review, () => [html("p", {}, "Grading the shots…")]);
      return;
    }
    fill(this.element, { ...review, at: 0 }, () => this.parts(review));
    set(this.now, { d: `M${review.at} -999V999` });
  }

  private parts({ luck, skill, luckText, skillText, grades, worst, caveat }: ReviewState): Node[] {
    const [low, high] = [Math.min(...luck, ...skill, -1) - 0.3, Math.max(...luck, 1) + 0.3];
    const line = (name: string, values: number[]) =>
      svg("path", { class: name, d: `M${values.map((value, shot) => `${shot} ${-value}`).join("L")}` });
    const chart = svg(
      "svg",
      {
        viewBox: `0 ${-high} ${Math.max(luck.length - 1, 1)} ${high - low}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `Hits gained or lost through the game. ${luckText}. ${skillText}.`,
      },
      svg("path", { d: `M0 0H${luck.length}` }),
      line("sb-luck", luck),
      line("sb-skill", skill),
      this.now,
    );
    const jumps = worst.map(({ step, text }) => button(text, () => this.send({ do: "go", value: step })));
    return [
      html("div", "sb-past", html("strong", "sb-skill", skillText), html("strong", "sb-luck", luckText)),
      chart,
      html("p", {}, `Shots: ${grades}.`),
      html("div", "sb-group", ...jumps),
      ...(worst.length ? [button("Retry the worst", () => this.send({ do: "retry" }), "sb-primary")] : []),
      html("p", "sb-fine-print", `Luck is hits less chances. Skill is chances against the best. ${caveat}`),
    ];
  }
}
