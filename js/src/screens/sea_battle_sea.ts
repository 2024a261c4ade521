// How a Sea Battle sea is drawn and named.

import { ART, tag } from "../board/art";
import type { Scene } from "../board/board";
import { marks, piece, shipPiece } from "../board/pieces";
import { squaresOf } from "../board/squares";
import type { Size } from "../state";
import type { SeaBattleSea } from "../wire";

export const [UNFIRED, MISS, HIT, SUNK, AIMED] = ["0", "1", "2", "3", "4"];
const RESULTS: Record<string, string> = { [MISS]: "miss", [HIT]: "hit", [SUNK]: "sunk", [AIMED]: "aimed at" };

/** `blank` is the name for a square with no ship and no shot. */
export function seaBattleScene(sea: SeaBattleSea, size: Size, blank: string): Scene {
  const where = (mark: string) => [...sea.marks.matchAll(new RegExp(mark, "g"))].map(({ index }) => index);
  const names = new Map(
    sea.ships.flatMap((ship) => squaresOf(ship, size).map((square) => [square, ship.name])),
  );
  // A ship that is on show needs no label.
  const named = sea.struck.filter(({ square }) => !names.has(square));
  for (const { square, ship } of named) names.set(square, ship);
  // Beside the one shot that a replay or an explanation is about, the salvo's earlier aims are faint.
  const aim = `<g opacity="${sea.aims.length ? 0.5 : 1}">${ART.target}</g>`;
  return {
    ships: sea.ships.map((ship) => shipPiece(ship)),
    marks: [
      ...marks("miss", where(MISS), size),
      ...marks("hit", where(HIT), size),
      ...marks("wreck", where(SUNK), size),
      ...where(AIMED).map((square) => piece("target", aim, square, size)),
      ...named.map((hit) => piece("tag", tag(hit.tag), hit.square, size)),
    ],
    hints: marks("latest", sea.latest, size),
    describe: (square) =>
      [RESULTS[sea.marks.charAt(square)], names.get(square)].filter(Boolean).join(", ") || blank,
    use: () => null,
  };
}
