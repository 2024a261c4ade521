// This month's points, and past months' champions.
import { button, fill, html } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import type { PageState } from "../wire";

type Rows = (string | number)[][];

export class LeaderboardScreen implements Screen {
  private readonly month = html("table", "sb-table");
  private readonly champions = html("table", "sb-table");
  private readonly refresh = button("Refresh", () => this.page.send({ do: "hello" }));

  constructor(private readonly page: Page<PageState & { table: Rows; champions: Rows }>) {
    frame(page, { title: "Leaderboard", actions: [this.refresh], main: [this.month, this.champions] });
  }

  draw(): void {
    const { table, champions } = this.page.state;
    fill(this.month, table, () => parts("This month", ["Place", "Player", "Wins", "Points"], table));
    fill(this.champions, champions, () =>
      parts("Past champions", ["Month", "Champion", "Points"], champions),
    );
  }

  focus(): void {
    this.refresh.focus();
  }
}

function parts(caption: string, headings: string[], rows: Rows): Node[] {
  const row = (cells: Node[]) => html("tr", {}, ...cells);
  const body = rows.map((cells) => row(cells.map((cell) => html("td", {}, String(cell)))));
  return [
    html("caption", {}, caption),
    html("thead", {}, row(headings.map((text) => html("th", { scope: "col" }, text)))),
    html(
      "tbody",
      {},
      ...(body.length ? body : [row([html("td", { colspan: headings.length }, "None yet")])]),
    ),
  ];
}
