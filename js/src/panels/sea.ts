// A board with its title and tally, and under it the heatmap's legend and readout.

import { Board, type Scene } from "../board/board";
import { heatGradient } from "../board/colours";
import type { BoardInput } from "../board/input";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { html, set, show, write } from "../dom";
import type { Heat, Sea, Size } from "../wire";

export class SeaPanel {
  readonly element: HTMLElement;
  readonly board: Board;
  private readonly tally = html("span", "sb-tally");
  private readonly heatName = html("strong");
  private readonly low = html("span");
  private readonly high = html("span");
  private readonly ramp = html("span", "sb-ramp");
  private readonly readout = html("p", "sb-readout");
  private readonly key = html(
    "div",
    "sb-heat-key",
    html("div", "sb-legend", this.heatName, this.low, this.ramp, this.high),
    this.readout,
  );
  private heat: Heat | null = null;
  private pending = false;
  private inspected: number | null = null;

  constructor(
    label: string,
    private readonly size: Size,
    input: BoardInput,
    ...extras: Node[]
  ) {
    const inspect = (square: number | null): void => {
      this.inspected = square;
      this.drawReadout();
      input.inspect?.(square);
    };
    this.board = new Board(label, size, { ...input, inspect });
    const heading = html("div", "sb-sea-head", html("span", "sb-heading", label), ...extras, this.tally);
    this.element = html("div", "sb-sea", heading, this.board.element, this.key);
  }

  draw({ tally, heat: sent }: Pick<Sea, "tally" | "heat">, scene: Scene): void {
    const pending = sent !== null && "pending" in sent;
    const heat = pending ? this.heat : sent;
    [this.heat, this.pending] = [heat, pending];
    this.element.classList.toggle("sb-pending", pending);
    write(this.tally, tally);
    const best = (!pending && heat?.best) || [];
    this.board.draw({
      ...scene,
      heat,
      hints: [...marks("best", best, this.size), ...scene.hints],
      describe: (square) => scene.describe(square) + (best.includes(square) ? ", ringed" : ""),
    });
    show(this.key, sent);
    set(this.ramp, { style: `background:${heatGradient(heat?.diverging ?? false)}` });
    write(this.heatName, heat?.name ?? "");
    write(this.low, heat?.scale[0] ?? "");
    write(this.high, heat?.scale[1] ?? "");
    this.drawReadout();
  }

  private drawReadout(): void {
    const { heat, inspected } = this;
    const text = this.pending
      ? "Counting…"
      : heat && inspected !== null
        ? readout(heat, inspected, this.size)
        : null;
    write(this.readout, text ?? heat?.note ?? "");
    const cell = this.board.cells[inspected ?? -1];
    if (cell) set(cell, { "aria-description": text });
  }
}

export function percent(chance: number): string {
  return `${(100 * chance).toFixed(1)}%`;
}

function readout(heat: Heat, square: number, size: Size): string {
  const value = heat.chances[square] ?? 0;
  const chance = `${nameOf(square, size)}: ${heat.chanceName} ${heat.plain ? value : percent(value)}${heat.among}`;
  if (!heat.parts.length) return `${chance}.`;
  const parts = heat.parts.map(({ name, values }) => `${name} ${values.split(" ")[square]}${heat.unit}`);
  return `${chance}${heat.unit ? "" : `, count ${heat.values[square]}`}. ${parts.join(", ")}.`;
}
