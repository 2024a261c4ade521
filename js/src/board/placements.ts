// The placements that Hard counts on one square, drawn as lanes through it with a colour for each ship.
import type { Size } from "../state";
import type { Ship } from "../wire";
import { UNIT } from "./art";
import type { Piece } from "./pieces";

export const SHIP_COLOURS = ["#ff8fb1", "#ffd166", "#7ee787", "#79c0ff", "#d2a8ff", "#ffffff"];
const WIDEST_FAN = 1.6 * UNIT;
const WIDEST_LANE = 7;

export function colourOf(name: string, placements: Ship[]): string {
  const names = [...new Set(placements.map((ship) => ship.name))];
  return SHIP_COLOURS[names.indexOf(name) % SHIP_COLOURS.length] ?? "";
}

export function placementPieces(placements: Ship[], { rows, cols }: Size): Piece[] {
  const dimming = `<rect x="${-UNIT / 2}" y="${-UNIT / 2}" width="${cols * UNIT}" height="${rows * UNIT}"/>`;
  const lanes = [true, false].flatMap((across) => {
    const parallel = placements.filter((ship) => ship.across === across);
    const gap = Math.min(WIDEST_FAN / parallel.length, WIDEST_LANE);
    return parallel.map((ship, lane) => {
      const line = `M${-0.36 * UNIT} ${(lane - (parallel.length - 1) / 2) * gap}H${(ship.length - 0.64) * UNIT}`;
      return {
        key: `placement ${across} ${lane}`,
        art: `<path d="${line}" stroke="${colourOf(ship.name, placements)}" stroke-width="${0.66 * gap}"/>`,
        className: "sb-placement",
        row: ship.row,
        column: ship.column,
        turned: !across,
      };
    });
  });
  return lanes.length
    ? [{ key: "dimming", art: dimming, className: "sb-dimming", row: 0, column: 0 }, ...lanes]
    : [];
}
