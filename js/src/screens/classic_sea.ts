// How a Sea Battle sea is drawn and named.

import type { Scene } from "../board/board";
import { marks, shipPiece } from "../board/pieces";
import { squaresOf } from "../board/squares";
import type { Size } from "../state";
import type { ClassicSea } from "../wire";

export const [UNFIRED, MISS, HIT, SUNK] = ["0", "1", "2", "3"];
const RESULTS: Record<string, string> = { [MISS]: "miss", [HIT]: "hit", [SUNK]: "sunk" };

/** `blank` is the name for a square with no ship and no shot. */
export function classicScene(sea: ClassicSea, size: Size, blank: string): Scene {
  const where = (mark: string) => [...sea.marks.matchAll(new RegExp(mark, "g"))].map(({ index }) => index);
  const names = new Map(
    sea.ships.flatMap((ship) => squaresOf(ship, size).map((square) => [square, ship.name])),
  );
  return {
    ships: sea.ships.map((ship) => shipPiece(ship)),
    marks: [
      ...marks("miss", where(MISS), size),
      ...marks("hit", where(HIT), size),
      ...marks("wreck", where(SUNK), size),
    ],
    hints: marks("latest", sea.latest, size),
    describe: (square) =>
      [RESULTS[sea.marks.charAt(square)], names.get(square)].filter(Boolean).join(", ") || blank,
    use: () => null,
  };
}
