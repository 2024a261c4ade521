import { expect, test, vi } from "vitest";
import { bindInput } from "../src/board/input";
import { html } from "../src/dom";

/** Three rows of four squares, each 10 px wide. */
function board() {
  const cells = Array.from({ length: 12 }, () => html("div", { tabindex: -1 }));
  const grid = html("div", {}, ...cells);
  document.body.replaceChildren(grid);
  grid.getBoundingClientRect = () => new DOMRect(0, 0, 40, 30);
  const input = { choose: vi.fn(), inspect: vi.fn(), drag: vi.fn(), key: vi.fn() };
  bindInput(grid, cells, { rows: 3, cols: 4 }, input);
  const pointer = (
    type: string,
    square: number,
    { at = 0, ...details }: PointerEventInit & { at?: number },
  ) => {
    const event = new PointerEvent(type, { bubbles: true, detail: 1, ...details });
    Object.defineProperty(event, "timeStamp", { value: at });
    cells[square]?.dispatchEvent(event);
  };
  const press = (key: string, details = {}) =>
    document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, ...details }));
  return { cells, input, pointer, press };
}

test.each([
  ["ArrowUp ArrowUp", 1],
  ["ArrowDown ArrowDown", 9],
  ["ArrowLeft ArrowLeft", 4],
  ["End ArrowRight", 7],
  ["Home PageUp", 0],
  ["PageDown", 9],
])("from B2, %s ends on square %i, which is the one Tab stop", (keys, square) => {
  const { cells, press } = board();
  cells[5]?.focus();
  for (const key of keys.split(" ")) press(key);
  expect(document.activeElement).toBe(cells[square]);
  expect(cells.filter((cell) => cell.tabIndex === 0)).toEqual([cells[square]]);
});

test("Enter and Space choose, a held key repeats, and chords are the notebook's", () => {
  const { cells, input, press } = board();
  cells[5]?.focus();
  press("Enter");
  press(" ", { repeat: true });
  press("Enter", { shiftKey: true });
  press("r", { ctrlKey: true });
  press("R");
  expect(input.choose.mock.calls).toEqual([
    [5, false],
    [5, true],
  ]);
  expect(input.key.mock.calls).toEqual([["r", 5]]);
});

test.each([
  ["touch", 400, "fire", 1],
  ["touch", 600, "choose", 0],
  ["mouse", 400, "fire", 1],
  ["mouse", 600, "choose", 1],
  ["mouse", 600, "fire", 0],
])("a %s held for %i ms on a square to %s chooses %i times", (pointerType, at, use, times) => {
  const { cells, input, pointer } = board();
  cells[5]?.setAttribute("data-use", use);
  pointer("pointerdown", 5, { pointerType });
  pointer("click", 5, { at });
  expect(input.choose).toHaveBeenCalledTimes(times);
});

test("a drag says how far it went, stops one square off the board, and is no click", () => {
  const { cells, input, pointer } = board();
  cells[5]?.setAttribute("data-use", "grab");
  pointer("pointerdown", 5, {});
  pointer("pointermove", 5, { clientX: 19, clientY: 11 });
  pointer("pointermove", 5, { clientX: 35, clientY: 5 });
  pointer("pointerup", 5, { clientX: 500, clientY: 15 });
  pointer("click", 5, {});
  expect(input.drag.mock.calls).toEqual([
    [5, { row: -1, column: 2 }, false],
    [5, { row: 0, column: 3 }, true],
  ]);
  expect(input.choose).not.toHaveBeenCalled();
});

test("a drag starts only on something to grab, and can be cancelled", () => {
  const { cells, input, pointer } = board();
  const dragAndCancel = () => {
    pointer("pointerdown", 5, {});
    pointer("pointermove", 5, { clientX: 35, clientY: 15 });
    pointer("pointercancel", 5, {});
  };
  dragAndCancel();
  expect(input.drag).not.toHaveBeenCalled();
  cells[5]?.setAttribute("data-use", "grab");
  dragAndCancel();
  expect(input.drag).toHaveBeenLastCalledWith(5, null, true);
});
