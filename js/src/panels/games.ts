// The offer to resume a game, and the list of past ones.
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
  return {
    element,
    draw() {
      const offer = page.state.match.host?.offer;
      show(element, offer);
      fill(element, offer, () =>
        offer
          ? [html("strong", {}, "You have a game to finish"), html("p", {}, offer.text), opener(page, offer)]
          : [],
      );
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
