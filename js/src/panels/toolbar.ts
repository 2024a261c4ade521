// The controls above a game: the level, the help, and the sheets of rules and settings.
import { type Component, group, when } from "../component";
import { fill, html } from "../dom";
import type { Page } from "../page";
import type { GameSnapshot } from "../wire";
import { playerName } from "./actions";
import { choice, field, Sheet, toggle } from "./controls";

const POINTS =
  "A win earns points on this month's Leaderboard: 10 against Easy, 20 against Medium, 40 against Hard, " +
  "60 against Expert and 30 against a friend. The lowest level that you chose during the battle counts. " +
  "The points are halved if the heatmap, tips, the tutor, the Analyser or an overlay were used at any time in the battle.";
const KEYS =
  "Keyboard: Tab to a board, move with the arrows, and choose with Enter or Space. " +
  "In set-up, R turns the picked ship, M moves it to the focused square, and Escape lets go.";

export function levelChoice(page: Page<GameSnapshot>): Component {
  return when(
    () => page.state.match.host && !page.state.match.friend,
    choice("Computer level", {
      options: () => page.state.match.host?.levels ?? [],
      chosen: () => page.state.match.host?.level,
      choose: (value) => page.send({ do: "level", value }),
    }),
  );
}

export function helpToggles(page: Page<GameSnapshot>): Component {
  return when(
    () => page.state.match.helpAllowed,
    group(html("div", "sb-group"), [
      toggle(
        "Heatmap",
        () => page.state.match.heatmap,
        (value) => page.send({ do: "heatmap", value }),
      ),
      toggle(
        "Tips",
        () => page.state.match.tips,
        (value) => page.send({ do: "tips", value }),
      ),
    ]),
  );
}

export function rulesSheet(lines: () => string[]): Sheet {
  const element = html("ul");
  const draw = () =>
    fill(element, [...lines(), POINTS, KEYS], (all) => all.map((line) => html("li", {}, line)));
  return new Sheet("Rules", [{ element, draw }]);
}

export function settingsSheet(page: Page<GameSnapshot>, paceHint: string, own: Component[]): Sheet {
  const pace = choice("Pace", {
    options: () => page.state.match.host?.paces ?? [],
    chosen: () => page.state.match.pace,
    choose: (value) => page.send({ do: "pace", value }),
  });
  return new Sheet("Settings", [
    field("Your name", playerName(page, "Set name"), "Points and Expert's memory go by this name."),
    field("Pace", pace, paceHint),
    ...own,
  ]);
}
