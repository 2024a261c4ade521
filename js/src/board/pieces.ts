// Things that lie on a board, and a layer that patches them in place so that they can move and animate.

import { set, svg } from "../dom";
import type { Size } from "../state";
import type { PlacedShip } from "../wire";
import { ART, patternArt, shipArt, UNIT } from "./art";
import { type Point, pointOf } from "./squares";

export interface Piece extends Point {
  key: string;
  art: string;
  className: string;
  turned?: boolean;
  length?: number;
}

export function piece(kind: string, art: string, square: number, size: Size): Piece {
  return { key: `${kind} ${square}`, art, className: `sb-${kind}`, ...pointOf(square, size) };
}

export function marks(kind: keyof typeof ART, squares: number[], size: Size): Piece[] {
  return squares.map((square) => piece(kind, ART[kind], square, size));
}

/** The same as `marks`, in as few pieces as can be. `key` tells two lots of one kind apart. */
export function advicePieces(kind: keyof typeof ART, squares: number[], size: Size, key: string): Piece[] {
  if (kind !== "grid" && kind !== "water") return marks(kind, squares, size);
  const points = squares.map((square) => pointOf(square, size));
  return [{ ...piece(kind, patternArt(kind, points), 0, size), key }];
}

export function shipPiece(ship: PlacedShip, className = "", key = ship.name): Piece {
  return {
    key: `ship ${key}`,
    art: shipArt(ship.name, ship.length),
    className: `sb-ship ${ship.sunk ? "sb-sunk" : ""} ${className}`,
    row: ship.row,
    column: ship.column,
    turned: !ship.across,
    length: ship.length,
  };
}

export class Layer {
  readonly element = svg("g");
  private readonly shown = new Map<string, { node: SVGElement; art: string; look: string; fresh: boolean }>();
  private drawnBefore = false;

  draw(pieces: Piece[]): void {
    const wanted = new Set(pieces.map(({ key }) => key));
    for (const [key, { node }] of this.shown) {
      if (wanted.has(key)) continue;
      node.remove();
      this.shown.delete(key);
    }
    for (const { key, art, className, row, column, turned } of pieces) {
      // What is already there when the page opens is not news, and does not animate.
      const entry = this.shown.get(key) ?? {
        node: this.element.appendChild(svg("g")),
        art: "",
        look: "",
        fresh: this.drawnBefore,
      };
      this.shown.set(key, entry);
      if (entry.art !== art) entry.node.innerHTML = entry.art = art;
      const look = `${className} ${row} ${column} ${turned}`;
      if (entry.look === look) continue;
      entry.look = look;
      set(entry.node, {
        class: entry.fresh ? `${className} sb-fresh` : className,
        style: `transform:translate(${(column + 0.5) * UNIT}px,${(row + 0.5) * UNIT}px) rotate(${turned ? 90 : 0}deg)`,
      });
    }
    this.drawnBefore = true;
  }
}
