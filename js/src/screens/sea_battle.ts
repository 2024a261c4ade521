// Sea Battle against an opponent.

import type { Scene } from "../board/board";
import { nameOf } from "../board/squares";
import { type Component, when } from "../component";
import { button, html, set } from "../dom";
import type { Page, Screen } from "../page";
import { field, labelled, text, toggle } from "../panels/controls";
import { PENCIL_RULE, Pencil } from "../panels/pencil";
import { winBar } from "../panels/win_bar";
import type { Side } from "../state";
import type { SeaBattleSnapshot } from "../wire";
import { gameScreen } from "./game";
import { AIMED, seaBattleScene, UNFIRED } from "./sea_battle_sea";
import { fleetChoice, salvoButton, sentence, variantNote, variantSwitches } from "./variants";

export function seaBattleScreen(page: Page<SeaBattleSnapshot>): Screen {
  const fire = (square: number): void => {
    const { over, variants } = page.state;
    if (!over)
      page.send({ do: variants.includes("salvo") ? "aim" : "fire", square: nameOf(square, page.state) });
  };
  const explain = (square: number): void => {
    const { match, own } = page.state;
    if (!match.friend && (match.host?.why || ![UNFIRED, AIMED].includes(own.marks.charAt(square))))
      page.send({ do: "why", square: nameOf(square, page.state) });
  };
  const tutor = toggle(
    "Tutor",
    () => page.state.tutor,
    (value) => page.send({ do: "tutor", value }),
  );
  const pencil = new Pencil(page, (square) => page.state.enemy.marks[square] === UNFIRED);
  return gameScreen(page, {
    title: "Sea Battle",
    paceHint: "The computer's shots come one at a time, all at once, or one for each press of Next shot.",
    rules: () => ruleLines(page.state),
    scene: (side) => (side === "enemy" ? pencil.over(scene(page.state, side)) : scene(page.state, side)),
    pencil,
    input: (side) => ({
      choose: (square, repeat) => repeat || (side === "enemy" ? fire(square) : explain(square)),
      key: (key) => key === "f" && page.state.salvoSize && page.send({ do: "salvo" }),
    }),
    options: [
      fleetWithMeaning(page),
      fireAgainSwitch(page),
      ...variantSwitches(page, ["salvo", "named", "silent"]),
    ],
    aboveRoster: [winBar(() => page.state.winChance), variantNote(page)],
    battle: [salvoButton(page)],
    settings: [
      field("Wasted shots", tutor, "The tutor asks before you fire where no ship can be."),
      field(
        "Expert's memory",
        text(html("p"), () => page.state.learnt),
        button("Erase what it has learnt", () => page.send({ do: "forget" })),
      ),
    ],
  });
}

const FLEETS: Record<string, string> = {
  standard: "Five ships that never touch, not even at a corner.",
  touching: "Five ships that may touch. A win pays no points.",
  russian: "Ten ships, from 4 squares long down to 1, that never touch. A win pays no points.",
};

function fleetWithMeaning(page: Page<SeaBattleSnapshot>): Component {
  const meaning = text(html("p", "sb-fine-print"), () => FLEETS[page.state.variant ?? ""]);
  return when(() => page.state.variant, labelled("Fleet", fleetChoice(page), meaning));
}

/** In Salvo it has no effect. */
function fireAgainSwitch(page: Page<SeaBattleSnapshot>): Component {
  const salvo = () => page.state.variants.includes("salvo");
  const { element, draw } = toggle(
    "Hit = fire again",
    () => page.state.fireAgain && !salvo(),
    (value) => page.send({ do: "fire_again", value }),
  );
  return {
    element,
    draw() {
      draw();
      set(element, { disabled: salvo() ? "" : null });
    },
  };
}

function scene(state: SeaBattleSnapshot, side: Side): Scene {
  const mayFire = side === "enemy" && state.phase === "battle" && state.turn === state.match.seat;
  return {
    ...seaBattleScene(state[side], state, side === "own" || state.over ? "water" : "unfired"),
    use(square) {
      const mark = state.enemy.marks.charAt(square);
      if (!mayFire || ![UNFIRED, AIMED].includes(mark)) return null;
      return state.salvoSize ? "choose" : "fire";
    },
  };
}

function ruleLines({ match, fireAgain, variants }: SeaBattleSnapshot): string[] {
  const shown = variants.includes("silent") ? "" : " A ship is shown once it sinks.";
  const turn = fireAgain ? "After a hit, the same side fires again." : "Each turn is one shot, hit or miss.";
  const aiming =
    "Tap a square to aim at it, and again to take the aim back. Then press Fire salvo, or the F key. A hit earns no extra turn.";
  return [
    "Sink the whole enemy fleet before yours goes down.",
    `Ships lie across or down, and ${match.touching ? "may touch but not overlap" : "never touch, not even at a corner"}.`,
    "In set-up, drag a ship, or tap it and then a square for its top or left end. Tap it again to turn it.",
    `Fire at any square of Enemy waters. A splash is a miss and a fire is a hit.${shown}`,
    ...variants.map(sentence),
    variants.includes("salvo") ? aiming : turn,
    PENCIL_RULE,
    "No level cheats: the computer knows only what its own shots have told it. Expert also remembers your fleets from finished games.",
  ];
}
