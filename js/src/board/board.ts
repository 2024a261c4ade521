// One sea: a drawing, under a grid of real elements for the pointer, the keyboard and screen readers.
// It knows no game. A screen hands it a scene, and hears which square was chosen.

import { html, set, svg } from "../dom";
import type { Size } from "../wire";
import { UNIT } from "./art";
import { heatColour } from "./colours";
import { type BoardInput, bindInput } from "./input";
import { Layer, type Piece } from "./pieces";
import { columnLetter, nameOf, pointOf } from "./squares";

export interface Scene {
  heat?: { values: number[]; diverging: boolean } | null;
  /** From the bottom up: ships, the marks of shots, and hints. */
  ships: Piece[];
  marks: Piece[];
  hints: Piece[];
  describe(square: number): string;
  /** What choosing a square would do: it sets the cursor, and whether a drag can start there. */
  use(square: number): "fire" | "grab" | "choose" | null;
}

export class Board {
  readonly element: HTMLElement;
  readonly cells: HTMLElement[];
  private readonly tiles: SVGElement[];
  private readonly layers = { ships: new Layer(), marks: new Layer(), hints: new Layer() };

  constructor(
    label: string,
    private readonly size: Size,
    input: BoardInput,
  ) {
    const { rows, cols } = size;
    this.cells = times(rows * cols, (square) => html("div", { role: "gridcell", tabindex: square ? -1 : 0 }));
    this.tiles = this.cells.map((_, square) => {
      const { row, column } = pointOf(square, size);
      const corner = { x: column * UNIT + 1, y: row * UNIT + 1 };
      return svg("rect", { ...corner, width: UNIT - 2, height: UNIT - 2, rx: 4, fill: "none" });
    });
    const lines =
      times(rows - 1, (row) => `M0 ${(row + 1) * UNIT}H${cols * UNIT}`).join("") +
      times(cols - 1, (column) => `M${(column + 1) * UNIT} 0V${rows * UNIT}`).join("");
    const drawing = svg(
      "svg",
      { viewBox: `0 0 ${cols * UNIT} ${rows * UNIT}`, "aria-hidden": true },
      svg("path", { class: "sb-gridlines", d: lines }),
      svg("g", { class: "sb-tiles" }, ...this.tiles),
      ...Object.values(this.layers).map((layer) => layer.element),
    );
    const grid = html(
      "div",
      { role: "grid", "aria-label": label },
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
      html("div", "sb-waters", drawing, grid),
    );
    bindInput(grid, this.cells, size, input);
  }

  draw(scene: Scene): void {
    const heat = scene.heat?.values ?? [];
    const top = Math.max(0, ...heat.map(Math.abs));
    this.tiles.forEach((tile, square) => {
      const value = heat[square];
      set(tile, { fill: value ? heatColour(value / top, scene.heat?.diverging ?? false) : "none" });
    });
    this.element.classList.toggle("sb-heated", top > 0);
    this.layers.ships.draw(scene.ships);
    this.layers.marks.draw(scene.marks);
    this.layers.hints.draw(scene.hints);
    this.cells.forEach((cell, square) => {
      const label = `${nameOf(square, this.size)}, ${scene.describe(square)}`;
      set(cell, { "aria-label": label, "data-use": scene.use(square) });
    });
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
