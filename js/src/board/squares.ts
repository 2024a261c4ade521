import type { Size } from "../state";
import type { PlacedShip } from "../wire";

export interface Point {
  row: number;
  column: number;
}

export function pointOf(square: number, { cols }: Size): Point {
  return { row: Math.floor(square / cols), column: square % cols };
}

export function columnLetter(column: number): string {
  return String.fromCharCode(65 + column);
}

export function nameOf(square: number, size: Size): string {
  const { row, column } = pointOf(square, size);
  return `${columnLetter(column)}${row + 1}`;
}

export function squaresOf(ship: PlacedShip, { cols }: Size): number[] {
  const start = ship.row * cols + ship.column;
  return Array.from({ length: ship.length }, (_, part) => start + part * (ship.across ? 1 : cols));
}

export function shipAt<S extends PlacedShip>(ships: S[], square: number, size: Size): S | undefined {
  return ships.find((ship) => squaresOf(ship, size).includes(square));
}
