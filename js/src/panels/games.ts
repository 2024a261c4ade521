// The offers to resume a game and to move earlier wins to a new name, and the list of past games.
import type { Component } from "../component";
import { button, fill, html, show } from "../dom";
import type { Page } from "../page";
import type { GameSnapshot, ListedGame } from "../wire";
import { Sheet } from "./controls";

function opener(page: Page<GameSnapshot>, { id, over }: ListedGame, before?: () => void): HTMLElement {
  return button(over ? "Open" : "Resume", () => {
    before?.();
    page.send({ do: "open", value: id });
  });
}

export function resumeOffer(page: Page<GameSnapshot>): Component {
  const element = html("div", "sb-offer");
  const answers = html(
    "div",
    "sb-group",
    button("Move them", () => page.send({ do: "move wins", value: true })),
    button("Leave them", () => page.send({ do: "move wins", value: false })),
  );
  return {
    element,
    draw() {
      const { offer, earlierWins } = page.state.match.host ?? {};
      show(element, offer || earlierWins);
      fill(element, [offer, earlierWins], () => {
        if (earlierWins) return [html("p", {}, earlierWins), answers];
        if (!offer) return [];
        return [
          html("strong", {}, offer.over ? "Your game is over" : "You have a game to finish"),
          html("p", {}, offer.text),
          opener(page, offer),
        ];
      });
    },
  };
}

export function gamesSheet(page: Page<GameSnapshot>): Sheet {
  const element = html("div", "sb-slot");
  const row = (game: ListedGame) =>
    html(
      "div",
      "sb-past",
      html("span", {}, game.text),
      opener(page, game, () => sheet.close()),
    );
  const draw = () =>
    fill(element, page.state.match.host?.games ?? [], (games) =>
      games.length
        ? games.map(row)
        : [html("p", {}, "Games that you play here are kept after every move. There are none yet.")],
    );
  const sheet = new Sheet("Games", [{ element, draw }]);
  sheet.onOpen = () => page.send({ do: "games" });
  return sheet;
}
