// Planning a round on the boards: aiming and sonar on Enemy waters, moves on Your fleet.
import { ART, arrow } from "../board/art";
import type { Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { marks, piece, shipPiece } from "../board/pieces";
import { nameOf, shipAt, squaresOf } from "../board/squares";
import type { Component } from "../component";
import type { Page } from "../page";
import { choice } from "../panels/controls";
import type { ArmadaSnapshot, PlannedOrder, ShipWithFires, Snapshot } from "../wire";
import { blockArt } from "./armada_sea";

const STEPS: Record<string, [number, number]> = {
  up: [-1, 0],
  down: [1, 0],
  left: [0, -1],
  right: [0, 1],
};

function stepOf(direction: string): [number, number] {
  return STEPS[direction] ?? [0, 0];
}

function slid(ship: ShipWithFires, direction: string): ShipWithFires {
  const [down, right] = stepOf(direction);
  return { ...ship, row: ship.row + down, column: ship.column + right };
}

/** A screen on which orders are planned. */
export type Planner = Snapshot & Pick<ArmadaSnapshot, "own" | "enemy" | "orders">;

/** The two boards' planning, with the sonar or the ship that is in hand. */
export class Planners {
  readonly own: Helm;
  readonly enemy: Gunnery;

  constructor(page: Page<Planner>) {
    [this.own, this.enemy] = [new Helm(page), new Gunnery(page)];
  }

  putDown(): void {
    [this.own.picked, this.enemy.sonar] = [null, false];
  }
}

class Gunnery implements BoardInput {
  sonar = false;
  private over: number | null = null;

  constructor(private readonly page: Page<Planner>) {}

  choose(square: number, repeat: boolean): void {
    if (!repeat) this.order(this.sonar ? "sonar" : "fire", square);
  }

  key(key: string, square: number): void {
    if (key === "s") this.order("sonar", square);
    if (key === "escape") this.useSonar(false);
  }

  inspect(square: number | null): void {
    this.over = square;
    if (this.sonar) this.page.draw();
  }

  tools(): Component {
    return choice("A tap on Enemy waters", {
      options: () => ["fire", "sonar"],
      chosen: () => (this.sonar ? "sonar" : "fire"),
      choose: (value) => this.useSonar(value === "sonar"),
    });
  }

  private useSonar(sonar: boolean): void {
    this.sonar = sonar;
    this.page.say(sonar ? "Choose the centre of a 3×3 block of Enemy waters. Sonar costs 2 points." : null);
  }

  overlay(scene: Scene): Scene {
    const { state } = this.page;
    const at = (kind: PlannedOrder["kind"]) =>
      state.orders.plan.flatMap((order) => (order.kind === kind ? [order.square] : []));
    const [aims, pings] = [at("fire"), at("sonar")];
    const block = (kind: string, square: number) => piece(kind, blockArt(square, state), square, state);
    return {
      ...scene,
      hints: [
        ...scene.hints,
        ...(this.sonar && this.over !== null ? [block("preview", this.over)] : []),
        ...pings.map((square) => block("listening", square)),
        ...marks("target", aims, state),
        ...marks(
          "fault",
          this.page.faults.filter((square) => shipAt(state.enemy.ships, square, state)),
          state,
        ),
      ],
      describe: (square) =>
        scene.describe(square) +
        (aims.includes(square) ? ", aimed at" : "") +
        (pings.includes(square) ? ", sonar planned" : ""),
      use: (square) => (state.orders.open && !shipAt(state.enemy.ships, square, state) ? "fire" : null),
    };
  }

  private order(kind: "fire" | "sonar", square: number): void {
    this.sonar = false;
    this.page.send({ do: "order", kind, square: nameOf(square, this.page.state) });
  }
}

class Helm implements BoardInput {
  picked: string | null = null;

  constructor(private readonly page: Page<Planner>) {}

  choose(square: number, repeat: boolean): void {
    const { state } = this.page;
    if (repeat || !state.orders.open) return;
    const way = this.ways().find(({ squares }) => squares.includes(square));
    const ship = shipAt(state.own.ships, square, state);
    if (way && this.picked) {
      this.page.send({ do: "order", kind: "move", ship: this.picked, direction: way.direction });
      this.picked = null;
      return;
    }
    const held = ship && state.orders.helm[ship.name]?.held;
    this.picked = ship && !held && ship.name !== this.picked ? ship.name : null;
    if (held) this.page.say(held, "warning");
    else
      this.page.say(
        this.picked &&
          `${this.picked} picked. Tap an arrow to slide it one square. An arrow on another ship swaps the two.`,
      );
  }

  key(key: string): void {
    if (key !== "escape") return;
    this.picked = null;
    this.page.say(null);
  }

  overlay(scene: Scene): Scene {
    const { state } = this.page;
    const { ships } = state.own;
    const ways = this.ways();
    const ghosts = ships.flatMap((ship) =>
      state.orders.plan.flatMap((order) =>
        order.kind === "move" && order.ship === ship.name ? [slid(ship, order.direction)] : [],
      ),
    );
    const stuck = ships.filter((ship) => state.orders.helm[ship.name]?.stuck);
    const wayAt = (square: number) => ways.find(({ squares }) => squares.includes(square));
    return {
      ...scene,
      ships: [
        ...ships.map((ship) => shipPiece(ship, ship.name === this.picked ? "sb-picked" : "")),
        ...scene.ships.filter(({ className }) => className.includes("sb-suggested")),
        ...ghosts.map((ghost) => shipPiece(ghost, "sb-ghost", `${ghost.name} ghost`)),
      ],
      hints: [
        ...scene.hints,
        ...stuck.map((ship) => piece("stuck", ART.stuck, ship.row * state.cols + ship.column, state)),
        ...ways.flatMap(({ direction, squares }) =>
          squares.map((square) => piece("arrow", arrow(...stepOf(direction)), square, state)),
        ),
      ],
      describe: (square) => {
        const [way, ghost] = [wayAt(square), shipAt(ghosts, square, state)];
        return [
          scene.describe(square),
          shipAt(stuck, square, state) && "stuck",
          this.picked && shipAt(ships, square, state)?.name === this.picked && "picked",
          ghost && `${ghost.name} will be here`,
          way && `move the ${this.picked} ${way.direction}`,
        ]
          .filter(Boolean)
          .join(", ");
      },
      use: (square) =>
        state.orders.open && (wayAt(square) || shipAt(ships, square, state)) ? "choose" : null,
    };
  }

  /** The picked ship's legal slides, each with the squares that it would newly cover. */
  private ways(): { direction: string; squares: number[] }[] {
    const { state } = this.page;
    const ship = state.own.ships.find(({ name }) => name === this.picked);
    if (!ship) return [];
    const now = squaresOf(ship, state);
    return (state.orders.helm[ship.name]?.slides ?? []).map((direction) => ({
      direction,
      squares: squaresOf(slid(ship, direction), state).filter((square) => !now.includes(square)),
    }));
  }
}
