// A board with its title and tally, and under it the heatmap's legend and readout.

import { Board, type Scene } from "../board/board";
import { heatGradient } from "../board/colours";
import type { BoardInput } from "../board/input";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { type Component, drawAll, nodeOf } from "../component";
import { html, set, show, write } from "../dom";
import { isPending, type Size } from "../state";
import type { Heat, Sea } from "../wire";

interface Source {
  sea(): Pick<Sea, "tally" | "heat">;
  scene(): Scene;
  input: BoardInput;
  /** Beside the title. */
  extras?: Component[];
}

export class SeaPanel implements Component {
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
    private readonly source: Source,
  ) {
    const { input, extras = [] } = source;
    const inspect = (square: number | null): void => {
      this.inspected = square;
      this.drawReadout();
      input.inspect?.(square);
    };
    this.board = new Board(label, size, {
      choose: (square, repeat) => input.choose?.(square, repeat),
      drag: (from, by, dropped) => input.drag?.(from, by, dropped),
      key: (key, square) => input.key?.(key, square),
      inspect,
    });
    const heading = html(
      "div",
      "sb-sea-head",
      html("span", "sb-heading", label),
      ...extras.map(nodeOf),
      this.tally,
    );
    this.element = html("div", "sb-sea", heading, this.board.element, this.key);
  }

  draw(): void {
    const [{ tally, heat: sent }, scene] = [this.source.sea(), this.source.scene()];
    const pending = isPending(sent);
    drawAll(this.source.extras ?? []);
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
