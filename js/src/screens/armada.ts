// Armada against an opponent.
import type { BoardInput } from "../board/input";
import { when } from "../component";
import { button, html, set } from "../dom";
import type { Page, Screen } from "../page";
import { Countdown } from "../panels/countdown";
import { roundLog } from "../panels/log";
import { ordersStrip } from "../panels/orders";
import type { Side } from "../state";
import type { ArmadaSnapshot } from "../wire";
import { Planners } from "./armada_plan";
import { armadaScene } from "./armada_sea";
import { gameScreen } from "./game";

const RULES = [
  "Each round both sides secretly spend up to 3 points. Then ships move, sonar listens, and shots land.",
  "Fire, 1 point: tap Enemy waters. A solid flame is a fresh hit, a hollow one old damage, a diamond a near miss (a ship is directly beside it), and a splash a miss. A small number is a mark's age in rounds.",
  "Move, 1 point: tap your ship, then an arrow. Fires move with it. A damaged ship cannot move two rounds running.",
  "Sonar, 2 points: counts the ship squares in a 3×3 block. Choose Sonar, or press S on a square.",
  "Sink all four ships to win. After round 30, the side with fewer squares hit wins.",
  "Against a friend each round has a 45-second clock. At zero, whatever you have planned is sent.",
  "In set-up, drag a ship, or tap it and then a square. Tap it again to turn it. Ships may touch.",
  "Armada was devised for Royal Duels. This is an independent implementation.",
];

const INTRODUCTION = [
  "In Armada the ships can move. Each round, both sides secretly spend 3 points on shots, moves and sonar, and then all the orders happen at once.",
  "Sink all four enemy ships to win. Rules has the details.",
  "To arrange your fleet, drag a ship. Tap a ship twice to turn it.",
];

export function armadaScreen(page: Page<ArmadaSnapshot>): Screen {
  const planners = new Planners(page);
  // Why there? puts an earlier round on Your fleet, and no order can be planned on that.
  const isPast = (side: Side) => side === "own" && Boolean(page.state.match.host?.why);
  const backToNow: BoardInput = { choose: (_, repeat) => repeat || page.send({ do: "why" }) };
  const maySend = () => !page.playingBack && page.state.orders.open;
  const send = button(
    "Send orders",
    () => {
      if (!maySend()) return;
      planners.putDown();
      page.send({ do: "send" });
    },
    "sb-primary",
  );
  const screen = gameScreen(page, {
    title: "Armada",
    paceHint: "A round plays out as moves, then sonar, then shots, or all at once.",
    rules: () => RULES,
    scene(side) {
      const blank = side === "own" || page.state.over ? "water" : "unfired";
      const scene = armadaScene(page.state[side], page.state, blank);
      return isPast(side) ? scene : planners[side].overlay(scene);
    },
    input: (side) => (isPast(side) ? backToNow : page.state.over ? {} : planners[side]),
    steering: () => planners.own.picked !== null,
    battle: [{ element: send, draw: () => set(send, { "aria-disabled": !maySend() }) }],
    strip: [ordersStrip(page, [new Countdown(page), planners.enemy.tools()])],
    side: [
      when(
        () => page.state.phase === "setup" && !page.state.tips,
        html("div", "sb-notes", ...INTRODUCTION.map((line) => html("p", {}, line))),
      ),
      roundLog(() => page.state.log),
    ],
  });
  return {
    ...screen,
    between: playback,
    draw() {
      if (!page.state.orders.open) planners.putDown();
      if (isPast("own")) planners.own.picked = null;
      screen.draw();
    },
  };
}

/** A round in its order (A8): the moves, then any sonar. The new state itself shows the shots. */
function playback(before: ArmadaSnapshot, after: ArmadaSnapshot): ArmadaSnapshot[] {
  if (after.match.pace !== "normal" || after.log.length !== before.log.length + 1) return [];
  const ships = before.own.ships.map((ship, index) => {
    const { row, column } = after.own.ships[index] ?? ship;
    return { ...ship, row, column };
  });
  const moves: ArmadaSnapshot = {
    ...before,
    status: `Round ${before.orders.round}: the ships move…`,
    own: { ...before.own, ships, marks: [] },
    orders: { ...before.orders, plan: before.orders.plan.filter(({ kind }) => kind !== "move"), helm: {} },
    match: { ...before.match, clock: after.match.clock },
    tips: before.tips && { pending: true },
  };
  const sonar: ArmadaSnapshot = {
    ...moves,
    status: `Round ${before.orders.round}: sonar listens…`,
    enemy: { ...before.enemy, pings: after.enemy.pings },
    orders: { ...moves.orders, plan: moves.orders.plan.filter(({ kind }) => kind !== "sonar") },
  };
  return after.enemy.pings.some(({ age }) => !age) ? [moves, sonar] : [moves];
}
