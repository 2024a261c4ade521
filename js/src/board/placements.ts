// The placements that Hard counts on one square, drawn as lanes through it with a colour for each ship.
import type { Size } from "../state";
import type { PlacedShip } from "../wire";
import { UNIT } from "./art";
import type { Piece } from "./pieces";

const SHIP_COLOURS = ["#ff8fb1", "#ffd166", "#7ee787", "#79c0ff", "#d2a8ff", "#ffffff"];
const WIDEST_FAN = 1.8 * UNIT;
const WIDEST_LANE = 7;

export function colourOf(name: string, placements: PlacedShip[]): string {
  const names = [...new Set(placements.map((ship) => ship.name))];
  return SHIP_COLOURS[names.indexOf(name) % SHIP_COLOURS.length] ?? "";
}

/** Only the lanes' own ground is darkened, so the rest of the map can still be read. */
export function placementPieces(placements: PlacedShip[], size: Size): Piece[] {
  const lanes = [true, false].flatMap((across) => {
    const parallel = placements.filter((ship) => ship.across === across);
    const gap = Math.min(WIDEST_FAN / parallel.length, WIDEST_LANE);
    // On the rim the fan moves inward, or its outer lanes would be off the board.
    const overhang = Math.max((parallel.length * gap - UNIT) / 2 + 2, 0);
    return parallel.map((ship, lane) => ({
      ship,
      gap,
      offset: (lane - (parallel.length - 1) / 2) * gap + inward(ship, size) * overhang,
    }));
  });
  const draw = (className: string, width: (gap: number) => number): Piece[] =>
    lanes.map(({ ship, gap, offset }, index) => ({
      key: `${className} ${index}`,
      art: `<path d="M${-0.36 * UNIT} ${offset}H${(ship.length - 0.64) * UNIT}"
        stroke="${colourOf(ship.name, placements)}" stroke-width="${width(gap)}"/>`,
      className,
      row: ship.row,
      column: ship.column,
      turned: !ship.across,
    }));
  return [...draw("sb-ground", (gap) => gap + 2), ...draw("sb-placement", (gap) => 0.7 * gap)];
}

/** 1, -1 or 0. A ship that lies down the board is drawn turned, so its offsets run from right to left. */
function inward({ across, row, column }: PlacedShip, { rows, cols }: Size): number {
  return across
    ? Number(row === 0) - Number(row === rows - 1)
    : Number(column === cols - 1) - Number(column === 0);
}
