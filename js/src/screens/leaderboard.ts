// This month's points, past months' champions, and one player's progress.
import { type Component, group, when } from "../component";
import { button, fill, html, show } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { text } from "../panels/controls";
import type { LeaderboardSnapshot } from "../wire";

export function leaderboardScreen(page: Page<LeaderboardSnapshot>): Screen {
  const refresh = button("Refresh", () => page.send({ do: "refresh" }));
  const draw = frame(page, {
    title: "Leaderboard",
    actions: [refresh],
    main: [
      table("This month", ["Place", "Player", "Wins", "Points"], () => page.state.table),
      table("Past champions", ["Month", "Champion", "Points"], () => page.state.champions),
      progress(page),
    ],
  });
  return { draw, focus: () => refresh.focus() };
}

function progress(page: Page<LeaderboardSnapshot>): Component {
  const bars = html("ol", { class: "sb-skills", "aria-label": "Skill in each game, the oldest first" });
  const drill = () => page.state.progress.drill;
  const parts = [
    text(html("strong"), () => `${page.state.player}'s play`),
    bars,
    text(html("p"), () => page.state.progress.summary),
    text(html("p"), () => page.state.progress.mistake),
    when(
      drill,
      button("Drill it", () => page.send({ do: "menu", value: "drill", drill: drill() }), "sb-primary"),
    ),
  ];
  return group(html("div", "sb-progress"), parts, () => {
    show(bars, page.state.progress.skills.length);
    fill(bars, page.state.progress.skills, (skills) =>
      skills.map((skill) => html("li", { style: `--skill:${skill}` }, String(skill))),
    );
  });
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
