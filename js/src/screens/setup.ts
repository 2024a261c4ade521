// Arranging a fleet by tap, drag or keyboard (S6). The kernel judges every move.

import type { Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { marks, shipPiece } from "../board/pieces";
import { nameOf, type Point, pointOf, shipAt } from "../board/squares";
import type { Page } from "../page";
import type { PlacedShip, Sea, Snapshot } from "../wire";

export class Setup implements BoardInput {
  private picked: string | null = null;
  private dragged: PlacedShip | null = null;
  private refused: PlacedShip | null = null;
  private justPlaced = false;

  constructor(private readonly page: Page<Snapshot & { own: Sea }>) {}

  choose(square: number, repeat: boolean): void {
    if (repeat && this.justPlaced) return;
    const { state } = this.page;
    const tapped = shipAt(state.own.ships, square, state);
    const picked = state.own.ships.find(({ name }) => name === this.picked);
    this.justPlaced = !tapped;
    if (tapped && tapped === picked) this.propose({ ...tapped, across: !tapped.across });
    else if (tapped) this.pick(tapped);
    else if (picked) this.propose({ ...picked, ...pointOf(square, state) });
    else this.page.say("Pick one of your ships first, then the square for its top or left end.");
  }

  drag(from: number, by: Point | null, dropped: boolean): void {
    const { state } = this.page;
    const ship = shipAt(state.own.ships, from, state);
    const moved = ship && by ? { ...ship, row: ship.row + by.row, column: ship.column + by.column } : null;
    this.picked = ship?.name ?? null;
    this.dragged = moved;
    if (dropped && moved) this.propose(moved);
    this.page.draw();
  }

  key(key: string, square: number): void {
    const { state } = this.page;
    const ship =
      state.own.ships.find(({ name }) => name === this.picked) ?? shipAt(state.own.ships, square, state);
    if (key === "escape") this.pick(null);
    if (!ship) return;
    if (key === "r") this.propose({ ...ship, across: !ship.across });
    // Enter on the picked ship turns it, so sliding it onto its own squares needs a key of its own.
    if (key === "m") this.propose({ ...ship, ...pointOf(square, state) });
  }

  reset(): void {
    this.picked = this.dragged = this.refused = null;
  }

  scene(): Scene {
    const { state, faults } = this.page;
    const { ships } = state.own;
    const ghost =
      this.refused && faults.length ? [shipPiece(this.refused, "sb-ghost sb-refused", "refused")] : [];
    return {
      ships: ships.map((ship) =>
        shipPiece(
          ship.name === this.dragged?.name ? this.dragged : ship,
          ship.name === this.picked ? "sb-picked" : "",
        ),
      ),
      marks: ghost,
      hints: marks("fault", faults, state),
      describe: (square) => {
        const ship = shipAt(ships, square, state);
        return ship ? `${ship.name}${ship.name === this.picked ? ", picked" : ""}` : "water";
      },
      use: (square) => (shipAt(ships, square, state) ? "grab" : this.picked ? "choose" : null),
    };
  }

  private pick(ship: PlacedShip | null): void {
    this.picked = ship?.name ?? null;
    this.page.say(
      ship && `${ship.name} picked. Tap a square for its top or left end, or tap the ship again to turn it.`,
    );
  }

  private propose(ship: PlacedShip): void {
    const { name, row, column, across } = ship;
    this.page.send({ do: "place", ship: name, row, column, across }, (reply) => {
      const { state } = this.page;
      this.dragged = null;
      this.refused = reply.refused ? ship : null;
      if (reply.refused || reply.stale) return;
      const where = `${across ? "across" : "down"} from ${nameOf(row * state.cols + column, state)}`;
      this.page.say(`The ${name} lies ${where}. ${state.status}`);
    });
  }
}
