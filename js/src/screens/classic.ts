// Sea Battle against an opponent.

import type { Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { nameOf } from "../board/squares";
import { button, html, set, show, write } from "../dom";
import type { Page } from "../page";
import { field, Toggle } from "../panels/controls";
import type { TableState } from "../wire";
import { type ClassicSea, classicScene, UNFIRED } from "./classic_sea";
import { type Side, TableScreen } from "./table";

interface ClassicState extends TableState<ClassicSea> {
  fireAgain: boolean;
  tutor: boolean;
  learnt?: string | null;
}

const PACE_HINT = "The computer's shots come one at a time, all at once, or one for each press of Next shot.";

export class ClassicScreen extends TableScreen<ClassicState> {
  private readonly fireAgain = new Toggle("Hit = fire again", (value) =>
    this.page.send({ do: "fire_again", value }),
  );
  private readonly tutor = new Toggle("Tutor", (value) => this.page.send({ do: "tutor", value }));
  private readonly learnt = html("p");
  private readonly next = button("Next shot", () => this.page.send({ do: "step" }), "sb-primary sb-repeats");

  constructor(page: Page<ClassicState>) {
    super(page, "Sea Battle", PACE_HINT);
    this.slots.setup.append(this.fireAgain.element);
    const forget = button("Erase what it has learnt", () => page.send({ do: "forget" }));
    this.slots.settings.append(
      field("Wasted shots", this.tutor.element, "The tutor asks before you fire where no ship can be."),
      html("div", "sb-field", html("strong", {}, "Expert's memory"), this.learnt, forget),
    );
    this.slots.battle.append(this.next);
  }

  protected drawControls(): void {
    const { fireAgain, pace, turn, seat, error, friend } = this.page.state;
    write(this.learnt, this.page.state.learnt ?? "");
    this.tutor.draw(this.page.state.tutor);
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
    return {
      choose: (square, repeat) => repeat || (side === "enemy" ? this.fire(square) : this.explain(square)),
    };
  }

  protected underFire(): boolean {
    return this.page.state.own.latest.length > 0;
  }

  private fire(index: number): void {
    const { state } = this.page;
    if (state.phase === "over") return;
    const shot = { do: "fire", square: nameOf(index, state) };
    this.page.send(
      shot,
      ({ ask }) => ask && this.ask({ ...shot, sure: true }, ask, "Fire anyway", "Choose again"),
    );
  }

  private explain(square: number): void {
    const { state } = this.page;
    if (!state.friend && state.own.marks[square] !== UNFIRED)
      this.page.send({ do: "why", square: nameOf(square, state) });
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
