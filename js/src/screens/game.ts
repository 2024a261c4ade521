// The screen of any two-fleet game: it puts the shared components round a game's own.

import type { Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { type Component, group, when } from "../component";
import { button, html, set } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { phaseActions } from "../panels/actions";
import { heatmapChoice, text } from "../panels/controls";
import { countRequest } from "../panels/counts";
import { endingCard } from "../panels/ending";
import { friendBadge, inviteSheet } from "../panels/friend";
import { gamesSheet, resumeOffer } from "../panels/games";
import { placeButton, placeButtons } from "../panels/menu";
import type { Pencil } from "../panels/pencil";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import { TipsPanel } from "../panels/tips";
import { helpToggles, levelChoice, rulesSheet, settingsSheet } from "../panels/toolbar";
import type { Side } from "../state";
import type { GameSnapshot, Sea } from "../wire";
import { Setup } from "./setup";
import { withShots } from "./shots";

export type AnyGame = GameSnapshot & Record<Side, Sea>;

/** What is particular to one game. */
export interface GameParts {
  title: string;
  paceHint: string;
  rules(): string[];
  scene(side: Side): Scene;
  input(side: Side): BoardInput;
  /** Whether the player is giving an order on Your fleet. */
  steering?(): boolean;
  /** For Enemy waters. */
  pencil?: Pencil;
  /** The rules that the host can change in set-up. */
  options?: Component[];
  battle?: Component[];
  settings?: Component[];
  strip?: Component[];
  aboveRoster?: Component[];
  side?: Component[];
}

export function gameScreen(page: Page<AnyGame>, own: GameParts): Screen {
  const setup = new Setup(page);
  const tips = new TipsPanel(() => page.state.tips, page.draw);
  const why = () => page.state.match.host?.why;
  const arranging = (side: Side): boolean =>
    side === "own" && page.state.phase === "setup" && !page.state.match.ready;
  const inSetup = () => page.state.phase === "setup";
  /** The board that the player is working on. */
  const working = (): Side => (inSetup() || why() ? "own" : "enemy");

  const seaPanel = (side: Side, label: string, extras: Component[]): SeaPanel => {
    const input = (): BoardInput => (arranging(side) ? setup : own.input(side));
    const panel = new SeaPanel(label, page.state, {
      sea: () => (inSetup() && side === "enemy" ? { tally: "", heat: null } : page.state[side]),
      quiet: () => side !== working(),
      scene() {
        const scene = tips.over(arranging(side) ? setup.scene() : own.scene(side), side, page.state);
        return withShots(scene, page.state[side], page.state, "the runner-up");
      },
      count: countRequest(page, side),
      input: {
        choose: (square, repeat) => input().choose?.(square, repeat),
        inspect: (square) => input().inspect?.(square),
        drag: (from, by, dropped) => input().drag?.(from, by, dropped),
        key: (key, square) => input().key?.(key, square),
      },
      extras,
    });
    panel.element.classList.add(`sb-${side}`);
    return panel;
  };
  const seas = {
    own: seaPanel("own", "Your fleet", [whyButton(page)]),
    enemy: seaPanel("enemy", "Enemy waters", []),
  };
  own.pencil?.listenTo(seas.enemy);
  const maps = heatmapChoice(
    () => page.state.match,
    (value) => page.send({ do: "heatmap", value }),
  );
  const side = group(html("div", "sb-side"), [
    text(html("p", { class: "sb-explanation", "aria-live": "polite" }), why),
    endingCard(page, [
      when(() => page.state.menu, placeButton(page, "See the Leaderboard", "leaderboard")),
      placeButtons(page, ["hunt", "sea battle", "armada"]),
    ]),
    resumeOffer(page),
    when(
      () => inSetup() && page.state.match.host && own.options,
      group(
        html("div", { class: "sb-rule-options", role: "group", "aria-label": "Rules to play by" }),
        own.options ?? [],
      ),
    ),
    ...(own.aboveRoster ?? []),
    when(
      () => !inSetup(),
      roster("Enemy ships left", () => page.state.enemy.roster),
    ),
    when(() => !page.state.over, group(html("div", "sb-slot"), [maps])),
    tips,
    ...(own.side ?? []),
    text(html("p", "sb-fine-print"), () => page.state.match.host?.unkept),
  ]);
  const rules = rulesSheet(own.rules);
  const drawParts = frame(page, {
    title: own.title,
    controls: [levelChoice(page), friendBadge(page), helpToggles(page)],
    folds: page.state.match.host
      ? [inviteSheet(page), gamesSheet(page), rules, settingsSheet(page, own.paceHint, own.settings ?? [])]
      : [rules],
    actions: phaseActions(page, own.battle ?? []),
    strip: own.strip,
    main: [seas.own, seas.enemy, side],
  });

  return {
    draw() {
      const { phase, turn, match } = page.state;
      if (phase !== "setup") setup.reset();
      set(page.root, {
        "data-phase": phase,
        "data-front": own.steering?.() ? "own" : working(),
      });
      set(seas.own.board.element, { "data-lit": phase === "battle" && turn !== match.seat });
      set(seas.enemy.board.element, { "data-lit": phase === "battle" && turn === match.seat });
      drawParts();
    },
    focus: () => seas[inSetup() ? "own" : "enemy"].board.focus(),
  };
}

function whyButton(page: Page<AnyGame>): Component {
  const element = button("Why there?", () => page.send({ do: "why" }), "sb-aside");
  const draw = () => set(element, { "aria-pressed": Boolean(page.state.match.host?.why) });
  return when(() => page.state.match.host?.underFire, { element, draw });
}
