// One sea: a drawing, under a grid of real elements for the pointer, the keyboard and screen readers.
// It knows no game. A screen hands it a scene, and hears which square was chosen.

import { html, set, svg } from "../dom";
import type { Size } from "../state";
import { UNIT } from "./art";
import { type BoardInput, bindInput } from "./input";
import { Layer, type Piece } from "./pieces";
import { columnLetter, nameOf } from "./squares";
import { HeatTiles, numberTag, type Shading } from "./tiles";

export interface Scene {
  heat?: Shading | null;
  /** The map is only a wash, and a square's number shows when it is pointed at. */
  quiet?: boolean;
  /** From the bottom up: advice, ships, the marks of shots, and what the player is doing. */
  advice?: Piece[];
  ships: Piece[];
  marks: Piece[];
  hints: Piece[];
  /** Squares whose numbers show even over a ship or a wash. */
  numbered?: number[];
  describe(square: number): string;
  /** What choosing a square would do: it sets the cursor, and whether a drag can start there. */
  use(square: number): "fire" | "grab" | "choose" | null;
}

/** The square whose tap is being handled just now. */
let tapped: HTMLElement | undefined;

/** Marks the square that a command comes from, if any, until the function that this returns is called. */
export function holdPress(): () => void {
  const cell = tapped;
  if (cell) set(cell, { "data-pressed": cell.dataset.use ?? null });
  return () => cell?.removeAttribute("data-pressed");
}

export class Board {
  readonly element: HTMLElement;
  readonly cells: HTMLElement[];
  private readonly grid: HTMLElement;
  private readonly tiles: HeatTiles;
  /** What each cell was last given. Asking the DOM instead would double the time to draw. */
  private readonly drawn: string[] = [];
  private pointedNumber: (square: number) => Piece[] = () => [];
  private readonly layers = {
    advice: new Layer(),
    highlight: new Layer(),
    numbers: new Layer(),
    ships: new Layer(),
    marks: new Layer(),
    raisedNumbers: new Layer(),
    hints: new Layer(),
  };

  constructor(
    private readonly size: Size,
    input: BoardInput,
  ) {
    const { rows, cols } = size;
    this.cells = times(rows * cols, (square) => html("div", { role: "gridcell", tabindex: square ? -1 : 0 }));
    this.tiles = new HeatTiles(size);
    const lines =
      times(rows - 1, (row) => `M0 ${(row + 1) * UNIT}H${cols * UNIT}`).join("") +
      times(cols - 1, (column) => `M${(column + 1) * UNIT} 0V${rows * UNIT}`).join("");
    const drawing = svg(
      "svg",
      { viewBox: `0 0 ${cols * UNIT} ${rows * UNIT}`, "aria-hidden": true },
      svg("path", { class: "sb-gridlines", d: lines }),
      ...Object.values(this.layers).map((layer) => layer.element),
    );
    this.grid = html(
      "div",
      { role: "grid" },
      ...times(rows, (row) =>
        html("div", { role: "row" }, ...this.cells.slice(row * cols, (row + 1) * cols)),
      ),
    );
    this.element = html(
      "div",
      { class: "sb-board", style: `--rows:${rows};--cols:${cols}` },
      ruler("sb-letters", times(cols, columnLetter)),
      ruler(
        "sb-numbers",
        times(rows, (row) => String(row + 1)),
      ),
      html("div", "sb-waters", this.tiles.element, drawing, this.grid),
    );
    const choose = (square: number, repeat: boolean): void => {
      tapped = this.cells[square];
      input.choose?.(square, repeat);
      tapped = undefined;
    };
    bindInput(this.grid, this.cells, size, { ...input, choose });
  }

  draw(scene: Scene): void {
    const { heat = null, quiet = false } = scene;
    const [clues, ships] = [this.squaresUnder(scene.marks), this.squaresUnder(scene.ships)];
    const taken = new Set([...clues, ...ships]);
    this.tiles.draw(heat, (square) => !quiet && !taken.has(square));
    const besideClues = [...clues].filter((square) => !ships.has(square));
    this.layers.numbers.draw(
      heat && !quiet ? besideClues.flatMap((square) => numberTag(heat, square, true, this.size)) : [],
    );
    const hidden = (scene.numbered ?? []).filter((square) => quiet || ships.has(square));
    this.layers.raisedNumbers.draw(
      heat ? hidden.flatMap((square) => numberTag(heat, square, clues.has(square), this.size)) : [],
    );
    this.pointedNumber = (square) =>
      heat && quiet && !taken.has(square) ? numberTag(heat, square, false, this.size) : [];
    set(this.element, { "data-map": heat && (quiet ? "wash" : "numbers") });
    this.layers.advice.draw(scene.advice ?? []);
    this.layers.ships.draw(scene.ships);
    this.layers.marks.draw(scene.marks);
    this.layers.hints.draw(scene.hints);
    this.cells.forEach((cell, square) => {
      const [words, use] = [scene.describe(square), scene.use(square)];
      if (this.drawn[square] === words + use) return;
      this.drawn[square] = words + use;
      set(cell, {
        "aria-label": `${nameOf(square, this.size)}, ${words}`,
        "data-use": use,
        "data-pressed": null,
      });
    });
  }

  rename(label: string): void {
    set(this.grid, { "aria-label": label });
  }

  /** What comes and goes with the pointer. It lies under the ships and the clues. */
  highlight(square: number | null, pieces: Piece[]): void {
    this.layers.highlight.draw(square === null ? [] : [...pieces, ...this.pointedNumber(square)]);
  }

  private squaresUnder(pieces: Piece[]): Set<number> {
    const { cols } = this.size;
    return new Set(
      pieces.flatMap(({ row, column, turned, length = 1 }) =>
        times(length, (part) => row * cols + column + part * (turned ? cols : 1)),
      ),
    );
  }

  focus(): void {
    this.cells.find((cell) => cell.tabIndex === 0)?.focus({ preventScroll: true });
  }
}

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function ruler(className: string, labels: string[]): HTMLElement {
  return html(
    "div",
    { class: className, "aria-hidden": true },
    ...labels.map((text) => html("span", {}, text)),
  );
}
