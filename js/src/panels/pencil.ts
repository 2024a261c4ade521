// Pencil marks: squares that the player marks as water, by right-click, long press, drag or the W key.

import type { Scene } from "../board/board";
import { piece } from "../board/pieces";
import { nameOf } from "../board/squares";
import type { Page } from "../page";
import type { GameSnapshot } from "../wire";
import type { SeaPanel } from "./sea";

export const PENCIL_RULE =
  "To pencil in a square that you have proved to be water, right-click it, press and hold it, or press W. " +
  "Drag to mark several, and do the same again to rub a mark out.";

const STROKES = "M-10 1L1 -10M-9 9L9 -9M-1 10L10 -1";
const HATCHING = `<path class="sb-casing" d="${STROKES}"/><path class="sb-line" d="${STROKES}"/>`;
const LONG_PRESS_MS = 450;
/** In squares. A click that slips over a line is not a drag. */
const SHORTEST_DRAG = 0.6;

/** In squares, from the board's top left corner. */
interface Spot {
  x: number;
  y: number;
}

interface Stroke {
  squares: Set<number>;
  /** Whether it marks or rubs out, which its first square decides. */
  value: boolean;
}

export class Pencil {
  /** The stroke being drawn, and those that the kernel has yet to answer. */
  private readonly strokes = new Set<Stroke>();

  constructor(
    private readonly page: Page<GameSnapshot>,
    private readonly unfired: (square: number) => boolean,
  ) {}

  over<S extends Scene>(scene: S): S {
    if (this.page.state.phase !== "battle") return scene;
    const marked = new Set([...this.marked()].filter(this.unfired));
    return {
      ...scene,
      marks: [...scene.marks, ...[...marked].map((at) => piece("pencil", HATCHING, at, this.page.state))],
      describe: (square) => scene.describe(square) + (marked.has(square) ? ", marked as water" : ""),
    };
  }

  listenTo(panel: SeaPanel): void {
    const { element, cells } = panel.board;
    const squareOf = (event: Event) => cells.indexOf(event.target as HTMLElement);
    let press: { square: number; spot: Spot; timer?: number } | null = null;
    let stroke: Stroke | null = null;
    let drew = false;

    const spotOf = ({ clientX, clientY }: PointerEvent): Spot => {
      const { left, top, width, height } = (cells[0] as HTMLElement).getBoundingClientRect();
      return { x: (clientX - left) / width, y: (clientY - top) / height };
    };
    const begin = (square: number): void => {
      window.clearTimeout(press?.timer);
      stroke = this.begin(square);
      drew = true;
    };
    const end = (): void => {
      window.clearTimeout(press?.timer);
      if (stroke) this.send(stroke);
      press = stroke = null;
    };

    element.addEventListener("pointerdown", (event) => {
      end();
      drew = false;
      const square = squareOf(event);
      if (square < 0 || !this.usable || event.button === 1) return;
      press = { square, spot: spotOf(event) };
      cells[square]?.setPointerCapture(event.pointerId);
      if (event.button === 2 || event.ctrlKey) begin(square);
      // While the board is showing the ways, a finger's long press asks for those.
      else if (event.pointerType !== "touch" || !panel.counting)
        press.timer = window.setTimeout(() => begin(square), LONG_PRESS_MS);
    });
    element.addEventListener("pointermove", (event) => {
      if (!press) return;
      const spot = spotOf(event);
      if (!stroke && event.pointerType !== "touch" && distance(press.spot, spot) > SHORTEST_DRAG)
        begin(press.square);
      if (!stroke) return;
      const before = stroke.squares.size;
      for (const square of this.squaresAlong(press.spot, spot)) stroke.squares.add(square);
      press.spot = spot;
      if (stroke.squares.size > before) this.page.draw();
    });
    element.addEventListener("pointerup", end);
    element.addEventListener("pointercancel", end);
    element.addEventListener("touchmove", (event) => stroke && event.preventDefault(), { passive: false });
    element.addEventListener("click", (event) => drew && event.detail && event.stopPropagation(), true);
    element.addEventListener("contextmenu", (event) => {
      if (!this.usable || squareOf(event) < 0) return;
      event.preventDefault();
      event.stopPropagation();
    });
    element.addEventListener("keydown", (event) => {
      const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
      if (event.key.toLowerCase() === "w" && plain && this.usable && squareOf(event) >= 0)
        this.send(this.begin(squareOf(event)));
    });
  }

  private get usable(): boolean {
    return this.page.state.phase === "battle" && !this.page.stalled;
  }

  private marked(): Set<number> {
    const marked = new Set(this.page.state.match.pencilled);
    for (const { squares, value } of this.strokes)
      for (const square of squares) marked[value ? "add" : "delete"](square);
    return marked;
  }

  private begin(square: number): Stroke {
    const stroke = {
      squares: new Set([square]),
      value: !(this.marked().has(square) && this.unfired(square)),
    };
    this.strokes.add(stroke);
    this.page.draw();
    return stroke;
  }

  private send(stroke: Stroke): void {
    const squares = [...stroke.squares].map((square) => nameOf(square, this.page.state));
    this.page.send({ do: "pencil", squares, value: stroke.value }, () => {
      this.strokes.delete(stroke);
      this.page.draw();
    });
  }

  /** A quick drag reports only a few of the points that it crosses. */
  private squaresAlong(from: Spot, to: Spot): number[] {
    const { rows, cols } = this.page.state;
    const steps = Math.ceil(2 * distance(from, to)) || 1;
    return Array.from({ length: steps }, (_, step) => (step + 1) / steps).flatMap((share) => {
      const column = Math.floor(from.x + share * (to.x - from.x));
      const row = Math.floor(from.y + share * (to.y - from.y));
      return column >= 0 && column < cols && row >= 0 && row < rows ? [row * cols + column] : [];
    });
  }
}

function distance(from: Spot, to: Spot): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}
