// The offer to resume a game, and the list of past ones.
import { button, fill, html, show } from "../dom";
import type { Page } from "../page";
import type { PastGame, TableState } from "../wire";
import { Sheet } from "./controls";

export class PastGames {
  readonly offer = html("div", "sb-offer");
  private readonly list = html("div", "sb-slot");
  readonly sheet = new Sheet("Games", this.list);

  constructor(private readonly page: Page<TableState>) {
    this.sheet.onOpen = () => page.send({ do: "games" });
  }

  draw(): void {
    const { offer, games = [] } = this.page.state;
    show(this.offer, offer);
    fill(this.offer, offer, () =>
      offer
        ? [html("strong", {}, "You have a game to finish"), html("p", {}, offer.text), this.opener(offer)]
        : [],
    );
    fill(this.list, games, () =>
      games.length
        ? games.map((game) => html("div", "sb-past", html("span", {}, game.text), this.opener(game)))
        : [html("p", {}, "Games that you play here are kept after every move. There are none yet.")],
    );
  }

  private opener({ id, over }: PastGame): HTMLElement {
    return button(over ? "Open" : "Resume", () => {
      this.page.send({ do: "open", value: id });
      this.sheet.opener.focus();
      this.sheet.open(false);
    });
  }
}
