// Sea Battle against an opponent.

import type { Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { nameOf } from "../board/squares";
import { button, html, set, show, write } from "../dom";
import type { Page } from "../page";
import { Toggle } from "../panels/controls";
import type { TableState } from "../wire";
import { type ClassicSea, classicScene, UNFIRED } from "./classic_sea";
import { type Side, TableScreen } from "./table";

interface ClassicState extends TableState<ClassicSea> {
  fireAgain: boolean;
  learnt: string | null;
}

const PACE_HINT = "The computer's shots come one at a time, all at once, or one for each press of Next shot.";

export class ClassicScreen extends TableScreen<ClassicState> {
  private readonly fireAgain = new Toggle("Hit = fire again", (value) =>
    this.page.send({ do: "fire_again", value }),
  );
  private readonly learnt = html("p");
  private readonly next = button("Next shot", () => this.page.send({ do: "step" }), "sb-primary sb-repeats");

  constructor(page: Page<ClassicState>) {
    super(page, "Sea Battle", PACE_HINT);
    this.slots.setup.append(this.fireAgain.element);
    const forget = button("Erase what it has learnt", () => page.send({ do: "forget" }));
    this.slots.settings.append(
      html("div", "sb-field", html("strong", {}, "Expert's memory"), this.learnt, forget),
    );
    this.slots.battle.append(this.next);
  }

  protected drawControls(): void {
    const { fireAgain, pace, turn, seat, error, friend } = this.page.state;
    write(this.learnt, this.page.state.learnt ?? "");
    this.fireAgain.draw(fireAgain);
    show(this.fireAgain.element, !seat);
    show(this.next, !friend && (pace === "step" || (error && turn !== seat)));
    set(this.next, { "aria-disabled": turn === seat });
  }

  protected scene(side: Side): Scene {
    const { state } = this.page;
    const scene = classicScene(
      state[side],
      state,
      side === "own" || state.phase === "over" ? "water" : "unfired",
    );
    const mayFire = side === "enemy" && state.phase === "battle" && state.turn === state.seat;
    return { ...scene, use: (square) => (mayFire && state.enemy.marks[square] === UNFIRED ? "fire" : null) };
  }

  protected input(side: Side): BoardInput {
    const choose = (square: number, repeat: boolean): void => {
      const { state } = this.page;
      if (!repeat && state.phase !== "over") this.page.send({ do: "fire", square: nameOf(square, state) });
    };
    return side === "enemy" ? { choose } : {};
  }

  protected ruleLines(): string[] {
    const { touching, fireAgain } = this.page.state;
    return [
      "Sink the whole enemy fleet before yours goes down.",
      `Ships lie across or down, and ${touching ? "may touch but not overlap" : "never touch, not even at a corner"}.`,
      "In set-up, drag a ship, or tap it and then a square for its top or left end. Tap it again to turn it.",
      "Fire at any square of Enemy waters. A splash is a miss and a fire is a hit. A ship is shown once it sinks.",
      fireAgain ? "After a hit, the same side fires again." : "Each turn is one shot, hit or miss.",
      "No level cheats: the computer knows only what its own shots have told it. Expert also remembers your fleets from finished games.",
    ];
  }
}
