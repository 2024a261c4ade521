// This month's points, and past months' champions.
import type { Component } from "../component";
import { button, fill, html } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { placeButtons } from "../panels/menu";
import type { LeaderboardSnapshot } from "../wire";

export function leaderboardScreen(page: Page<LeaderboardSnapshot>): Screen {
  const refresh = button("Refresh", () => page.send({ do: "refresh" }));
  const draw = frame(page, {
    title: "Leaderboard",
    actions: [placeButtons(page, ["progress"]), refresh],
    main: [
      table("This month", ["Place", "Player", "Wins", "Points"], () => page.state.table),
      table("Past champions", ["Month", "Champion", "Points"], () => page.state.champions),
    ],
  });
  return { draw, focus: () => refresh.focus() };
}

function table(caption: string, headings: string[], rows: () => (string | number)[][]): Component {
  const row = (cells: Node[]) => html("tr", {}, ...cells);
  const body = html("tbody");
  const head = html("thead", {}, row(headings.map((text) => html("th", { scope: "col" }, text))));
  return {
    element: html("table", "sb-table", html("caption", {}, caption), head, body),
    draw: () =>
      fill(body, rows(), (all) =>
        all.length
          ? all.map((cells) => row(cells.map((cell) => html("td", {}, String(cell)))))
          : [row([html("td", { colspan: headings.length }, "None yet")])],
      ),
  };
}
