// Armada against an opponent.
import type { Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { button, set } from "../dom";
import type { Page } from "../page";
import { Choice } from "../panels/controls";
import { Log } from "../panels/log";
import { OrdersStrip } from "../panels/orders";
import { Gunnery, Helm, planning } from "./armada_plan";
import { armadaScene } from "./armada_sea";
import type { ArmadaState } from "./armada_wire";
import { type Side, TableScreen } from "./table";

export class ArmadaScreen extends TableScreen<ArmadaState> {
  private readonly gunnery = new Gunnery(this.page);
  private readonly helm = new Helm(this.page);
  private readonly tool = new Choice("A tap on Enemy waters", (tool) =>
    this.gunnery.useSonar(tool === "sonar"),
  );
  private readonly strip = new OrdersStrip(this.page, this.tool.element);
  private readonly log = new Log();
  private readonly send = button("Send orders", () => this.sendOrders(), "sb-primary");

  constructor(page: Page<ArmadaState>) {
    super(page, "Armada", "A round plays out as moves, then sonar, then shots, or all at once.");
    this.slots.battle.append(this.send);
    this.slots.strip.append(this.strip.element);
    this.slots.side.append(this.log.element);
  }

  between(before: ArmadaState, after: ArmadaState): ArmadaState[] {
    return playback(before, after);
  }

  protected drawControls(): void {
    const { state, playingBack } = this.page;
    if (!planning(state)) [this.helm.picked, this.gunnery.sonar] = [null, false];
    set(this.send, { "aria-disabled": playingBack || !planning(state) });
    this.tool.draw(["fire", "sonar"], this.gunnery.sonar ? "sonar" : "fire");
    this.strip.draw();
    this.log.draw(state.log);
  }

  protected scene(side: Side): Scene {
    const { state } = this.page;
    const scene = armadaScene(
      state[side],
      state,
      side === "own" || state.phase === "over" ? "water" : "unfired",
    );
    return this.input(side).overlay(scene);
  }

  protected input(side: Side): BoardInput & { overlay(scene: Scene): Scene } {
    return side === "own" ? this.helm : this.gunnery;
  }

  protected underFire(): boolean {
    return this.page.state.log.length > 0;
  }

  protected ruleLines(): string[] {
    return [
      "Each round both sides secretly spend up to 3 points. Then ships move, sonar listens, and shots land.",
      "Fire, 1 point: tap Enemy waters. A solid flame is a fresh hit, a hollow one old damage, a diamond a near miss (a ship is directly beside it), and a splash a miss. A small number is a mark's age in rounds.",
      "Move, 1 point: tap your ship, then an arrow. Fires move with it. A damaged ship cannot move two rounds running.",
      "Sonar, 2 points: counts the ship squares in a 3×3 block. Choose Sonar, or press S on a square.",
      "Sink all four ships to win. After round 30, the side with fewer squares hit wins.",
      "In set-up, drag a ship, or tap it and then a square. Tap it again to turn it. Ships may touch.",
      "Armada was devised for Royal Duels. This is an independent implementation.",
    ];
  }

  private sendOrders(): void {
    if (this.page.playingBack || !planning(this.page.state)) return;
    [this.helm.picked, this.gunnery.sonar] = [null, false];
    this.page.send({ do: "send" });
  }
}

/** A round in its order (A8): the moves, then any sonar. The new state itself shows the shots. */
function playback(before: ArmadaState, after: ArmadaState): ArmadaState[] {
  if (after.pace !== "normal" || after.log.length !== before.log.length + 1) return [];
  const ships = before.own.ships.map((ship, index) => {
    const { row, column } = after.own.ships[index] ?? ship;
    return { ...ship, row, column };
  });
  const moves: ArmadaState = {
    ...before,
    status: `Round ${before.round}: the ships move…`,
    own: { ...before.own, ships, marks: [] },
    plan: before.plan.filter(({ kind }) => kind !== "move"),
    helm: {},
    clock: after.clock,
    tips: before.tips?.map((tip) => ({ ...tip, squares: [] })) ?? null,
  };
  const sonar: ArmadaState = {
    ...moves,
    status: `Round ${before.round}: sonar listens…`,
    enemy: { ...before.enemy, pings: after.enemy.pings },
    plan: moves.plan.filter(({ kind }) => kind !== "sonar"),
  };
  return after.enemy.pings.some(({ age }) => !age) ? [moves, sonar] : [moves];
}
