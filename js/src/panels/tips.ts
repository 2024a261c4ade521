// The list of tips. Every title shows, one tip is open, and only that one marks its targets.

import { ART } from "../board/art";
import { advicePieces, marks } from "../board/pieces";
import type { Component } from "../component";
import { fill, html, set, show, svg, write } from "../dom";
import { isPending, type Side, type Size } from "../state";
import type { Pending, Tip } from "../wire";
import type { Detail, SeaScene } from "./sea";

const MEANINGS = {
  aim: "worth a shot",
  grid: "on the search grid",
  water: "proven water",
  danger: "exposed",
};

export class TipsPanel implements Component {
  readonly element = html("div", { class: "sb-tips", role: "group", "aria-label": "Tips for this position" });
  private shown: Tip[] = [];
  private chosen: { title: string; whileLeading: string | undefined } | null = null;

  constructor(
    private readonly sent: () => Tip[] | Pending | null,
    private readonly redraw: () => void,
  ) {}

  draw(): void {
    const { tips, open } = this.current();
    const sent = this.sent();
    show(this.element, tips.length || (sent && !isPending(sent)));
    const titles = tips.map(({ title, mark }) => [title, mark]);
    fill(this.element, titles, () =>
      tips.length
        ? tips.map((tip) => this.card(tip))
        : [html("p", "sb-fine-print", "No tip applies just now.")],
    );
    tips.forEach((tip, index) => {
      const [title, text] = this.element.children[index]?.children ?? [];
      if (!title || !text) return;
      set(title, { "aria-expanded": tip === open });
      title.parentElement?.classList.toggle("sb-open", tip === open);
      show(text, tip === open);
      write(text, tip.text);
    });
  }

  /** The scene with the open tip's marks, and all proven water, quietly. */
  over(scene: SeaScene, sea: Side, size: Size): SeaScene {
    const { tips, open } = this.current();
    const marked = tips.filter((tip) => tip.sea === sea && (tip === open || tip.mark === "water"));
    const meanings = new Map(
      marked.flatMap(({ squares, mark }) => squares.map((square) => [square, `, ${MEANINGS[mark]}`])),
    );
    const advice = marked.flatMap((tip) =>
      advicePieces(tip.mark, tip.squares, size, tip.title).map((piece) =>
        tip === open ? { ...piece, className: `${piece.className} sb-open` } : piece,
      ),
    );
    return {
      ...scene,
      advice: [...(scene.advice ?? []), ...advice],
      describe: (square) => scene.describe(square) + (meanings.get(square) ?? ""),
      detail: this.sent()
        ? (square) => proofOf(square, marked, size) ?? scene.detail?.(square) ?? null
        : scene.detail,
    };
  }

  /** While new tips are worked out the old ones stay, and mark nothing. A new leading tip opens by itself. */
  private current(): { tips: Tip[]; open: Tip | undefined } {
    const sent = this.sent();
    this.shown = isPending(sent) ? this.shown.map((tip) => ({ ...tip, squares: [] })) : (sent ?? []);
    const [leading] = this.shown;
    if (this.chosen?.whileLeading !== leading?.title) this.chosen = null;
    return {
      tips: this.shown,
      open: this.shown.find(({ title }) => title === this.chosen?.title) ?? leading,
    };
  }

  private card({ title, mark }: Tip): HTMLElement {
    const icon = svg("svg", {
      class: `sb-icon sb-open sb-${mark}`,
      viewBox: "-21 -21 42 42",
      "aria-hidden": true,
    });
    icon.innerHTML = ART[mark];
    const opener = html("button", { type: "button" }, icon, title);
    opener.addEventListener("click", () => {
      this.chosen = { title, whileLeading: this.shown[0]?.title };
      this.redraw();
    });
    return html("div", "sb-tip", opener, html("p"));
  }
}

function proofOf(square: number, tips: Tip[], size: Size): Detail | null {
  for (const { squares, proofs, evidence } of tips) {
    const index = squares.indexOf(square);
    const text = proofs[index];
    if (text) return { text, pieces: marks("evidence", evidence[index]?.split(" ").map(Number) ?? [], size) };
  }
  return null;
}
