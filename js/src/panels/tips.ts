// The list of tips, and which of them are marked on the boards.

import { ART } from "../board/art";
import type { Scene } from "../board/board";
import { marks } from "../board/pieces";
import { fill, html, set, show, svg, write } from "../dom";
import { isPending, type Side, type Size } from "../state";
import type { Pending, Tip } from "../wire";

const MEANINGS = {
  aim: "worth a shot",
  grid: "on the search grid",
  water: "proven water",
  danger: "exposed",
};

export class TipsPanel {
  readonly element = html("div", {
    class: "sb-tips sb-scrolls",
    role: "group",
    "aria-label": "Tips for this position",
  });
  private shown: Tip[] = [];
  private singledOut: string | null = null;

  constructor(
    private readonly sent: () => Tip[] | Pending | null,
    private readonly redraw: () => void,
  ) {}

  /** While new tips are worked out the old ones stay in the list, and mark nothing. */
  private get tips(): Tip[] {
    const sent = this.sent();
    this.shown = isPending(sent) ? this.shown.map((tip) => ({ ...tip, squares: [] })) : (sent ?? []);
    if (!this.shown.some(({ title }) => title === this.singledOut)) this.singledOut = null;
    return this.shown;
  }

  draw(): void {
    show(this.element, this.tips.length);
    const kinds = this.tips.map(({ title, mark }) => [title, mark]);
    fill(this.element, kinds, () => this.tips.map((tip) => this.card(tip)));
    this.tips.forEach(({ title, text }, index) => {
      const card = this.element.children[index];
      if (card?.lastElementChild) write(card.lastElementChild, text);
      if (card) set(card, { "aria-pressed": title === this.singledOut });
    });
  }

  /** The scene with the tips' marks on it, and their meanings added to the squares' names. */
  over(scene: Scene, sea: Side, size: Size): Scene {
    const marked = this.marked(sea);
    const meanings = new Map(
      marked.flatMap(({ squares, mark }) => squares.map((square) => [square, `, ${MEANINGS[mark]}`])),
    );
    return {
      ...scene,
      hints: [...marked.flatMap((tip) => marks(tip.mark, tip.squares, size)), ...scene.hints],
      describe: (square) => scene.describe(square) + (meanings.get(square) ?? ""),
    };
  }

  /** Two sets of targets at once would crowd a board, so only the first is marked unless one is pressed. */
  private marked(sea: Tip["sea"]): Tip[] {
    const here = this.tips.filter((tip) => tip.sea === sea);
    if (this.singledOut) return here.filter(({ title }) => title === this.singledOut);
    const lead = here.find(({ mark }) => mark !== "water");
    return here.filter((tip) => tip === lead || tip.mark === "water");
  }

  private card({ title, mark }: Tip): HTMLElement {
    const icon = svg("svg", { class: `sb-icon sb-${mark}`, viewBox: "-20 -20 40 40", "aria-hidden": true });
    icon.innerHTML = ART[mark];
    const card = html(
      "button",
      { type: "button", class: "sb-tip", title: "Mark only this tip's squares" },
      html("strong", {}, icon, title),
      html("span"),
    );
    card.addEventListener("click", () => {
      this.singledOut = this.singledOut === title ? null : title;
      this.redraw();
    });
    return card;
  }
}
