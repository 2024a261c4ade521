// Asks the kernel what a square of Hard's map is made of, once the pointer or the focus has rested on it.
import { marks } from "../board/pieces";
import { colourOf, placementPieces } from "../board/placements";
import { nameOf } from "../board/squares";
import type { Page } from "../page";
import type { Snapshot } from "../wire";
import type { Detail } from "./sea";

export type CountRequest = (square: number, show: (detail: Detail) => void) => void;

export function countRequest(page: Page<Snapshot>, board: string): CountRequest {
  return (square, show) =>
    page.request({ do: "count", board, square: nameOf(square, page.state) }, ({ counted }) => {
      if (!counted) return;
      const { text, placements, blockers } = counted;
      show({
        text,
        pieces: [
          ...placementPieces(placements, page.state),
          ...marks("evidence", [square, ...blockers], page.state),
        ],
        colours: new Map(placements.map(({ name }) => [name, colourOf(name, placements)])),
      });
    });
}
