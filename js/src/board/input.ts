// Turns taps, drags and keys on a board's grid into squares.

import type { Size } from "../state";
import { type Point, pointOf } from "./squares";

export interface BoardInput {
  /** `repeat` is true for the second half of a double click. */
  choose?(square: number, repeat: boolean): void;
  /** The square under the pointer or the focus. */
  inspect?(square: number | null): void;
  /** A drag from a square marked "grab". It may be off the board, and is null if it was cancelled. */
  drag?(from: number, by: Point | null, dropped: boolean): void;
  key?(key: string, square: number): void;
}

const LONG_PRESS_MS = 500;

/** All the listeners are on the grid and its cells, so they go when it does. */
export function bindInput(grid: HTMLElement, cells: HTMLElement[], size: Size, input: BoardInput): void {
  const squareOf = (event: Event): number => cells.indexOf(event.target as HTMLElement);
  const inspect = (square: number): void => input.inspect?.(square < 0 ? null : square);
  let drag: { from: number; moved: boolean } | null = null;
  let justDropped = false;
  let press = { at: Number.POSITIVE_INFINITY, byTouch: false };

  const dragged = (event: PointerEvent, from: number): Point => {
    const box = grid.getBoundingClientRect();
    const start = pointOf(from, size);
    const along = (share: number, count: number) => Math.min(Math.max(Math.floor(share * count), -1), count);
    return {
      row: along((event.clientY - box.top) / box.height, size.rows) - start.row,
      column: along((event.clientX - box.left) / box.width, size.cols) - start.column,
    };
  };

  grid.addEventListener("pointerdown", (event) => {
    const cell = cells[squareOf(event)];
    justDropped = false;
    press = { at: event.timeStamp, byTouch: event.pointerType === "touch" };
    if (event.button !== 0 || cell?.dataset.use !== "grab") return;
    drag = { from: squareOf(event), moved: false };
    // Captured on the cell: captured on the grid, the click would never reach it.
    cell.setPointerCapture(event.pointerId);
  });
  grid.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const by = dragged(event, drag.from);
    drag.moved ||= by.row !== 0 || by.column !== 0;
    if (drag.moved) input.drag?.(drag.from, by, false);
  });
  grid.addEventListener("pointerup", (event) => {
    if (drag?.moved) input.drag?.(drag.from, dragged(event, drag.from), true);
    justDropped = drag?.moved ?? false;
    drag = null;
  });
  grid.addEventListener("pointercancel", () => {
    if (drag?.moved) input.drag?.(drag.from, null, true);
    drag = null;
  });
  grid.addEventListener("click", (event) => {
    const square = squareOf(event);
    // A long press looks at a square or pencils it, and must not fire at it.
    const guarded = press.byTouch || cells[square]?.dataset.use === "fire";
    const held = guarded && event.timeStamp - press.at > LONG_PRESS_MS;
    if (square >= 0 && !((justDropped || held) && event.detail)) {
      cells[square]?.focus({ preventScroll: true });
      input.choose?.(square, event.detail > 1);
    }
  });
  grid.addEventListener("contextmenu", (event) => {
    if (!press.byTouch) return;
    event.preventDefault();
    event.stopPropagation();
  });
  grid.addEventListener("pointerover", (event) => inspect(squareOf(event)));
  grid.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "mouse") inspect(cells.findIndex((cell) => cell.matches(":focus-visible")));
  });
  grid.addEventListener("focusout", () => inspect(-1));
  grid.addEventListener("focusin", (event) => {
    for (const cell of cells) if (cell.tabIndex === 0) cell.tabIndex = -1;
    (event.target as HTMLElement).tabIndex = 0;
    inspect(squareOf(event));
  });
  grid.addEventListener("keydown", (event) => {
    const square = squareOf(event);
    if (
      square < 0 ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      (event.shiftKey && event.key === "Enter")
    )
      return;
    const next = stepped(event.key, square, size);
    if (next !== null) cells[next]?.focus({ preventScroll: true });
    else if (event.key === "Enter" || event.key === " ") input.choose?.(square, event.repeat);
    else input.key?.(event.key.toLowerCase(), square);
  });
}

function stepped(key: string, square: number, size: Size): number | null {
  const { row, column } = pointOf(square, size);
  const targets: Record<string, [number, number]> = {
    ArrowUp: [Math.max(row - 1, 0), column],
    ArrowDown: [Math.min(row + 1, size.rows - 1), column],
    ArrowLeft: [row, Math.max(column - 1, 0)],
    ArrowRight: [row, Math.min(column + 1, size.cols - 1)],
    Home: [row, 0],
    End: [row, size.cols - 1],
    PageUp: [0, column],
    PageDown: [size.rows - 1, column],
  };
  const target = targets[key];
  return target ? target[0] * size.cols + target[1] : null;
}
