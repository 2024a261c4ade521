// The teacher's desk, for a projector: the activities to start, and what each one exhibits.
import { type Component, group, when } from "../component";
import { button, download, html } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { field, Sheet, text, toggle } from "../panels/controls";
import { SeaPanel } from "../panels/sea";
import { seaBattleScene } from "../screens/sea_battle_sea";
import { withShots } from "../screens/shots";
import type { BeginActivity, DeskRow, DeskSnapshot, SeaBattleSea } from "../wire";
import { joiningPanel, reachChoice, studentList } from "./joining";
import { smallGames } from "./small_games";
import { choiceBars, deskTable, histogram, progressBars } from "./tables";

const ACTIVITIES: [BeginActivity["value"], string, string][] = [
  ["best", "Ask a shot", "Everyone taps the likeliest square of one position."],
  ["chance", "Ask a probability", "Everyone guesses the probability of a hit on one square."],
  ["hunt", "Hunt", "Everyone sinks the same hidden fleet."],
  ["hide", "Hide", "Everyone arranges a fleet, and the computer tries each."],
  ["pair", "Pair", "Students play each other at Sea Battle."],
  ["armada", "Pair at Armada", "Students play each other at Armada, where ships move."],
];

export function deskScreen(page: Page<DeskSnapshot>): Screen {
  const exhibit = () => page.state.exhibit;
  const open = () => page.state.code.length;
  // The link or the scores can be shown in place of the activity, until the next one begins.
  let inPlace: "link" | "scores" | null = null;
  let { tick } = page.state;
  const showing = () => (open() ? (inPlace ?? (exhibit() ? "activity" : "link")) : null);
  const switchTo = (label: string, what: "link" | "scores") =>
    toggle(
      label,
      () => inPlace === what,
      (on) => {
        inPlace = on ? what : null;
        page.draw();
      },
    );

  const starters = ACTIVITIES.map(([value, label, title]) =>
    Object.assign(
      button(label, () => page.send({ do: "begin", value })),
      { title },
    ),
  );
  const reveal = button(
    "Reveal",
    () => {
      inPlace = null;
      page.send({ do: "reveal" });
    },
    "sb-primary",
  );
  const endRound = button("End round", () => page.send({ do: "reveal" }));
  const next = button("Next question", () => page.send({ do: "begin", value: "next" }));
  const nextQuestion = group(next, [], () => {
    next.classList.toggle("sb-primary", !exhibit()?.revealable);
    next.title = `Prepared questions left: ${page.state.questionsLeft}`;
  });
  const question = group(
    html("div", {
      class: "sb-own-question sb-scrolls",
      role: "group",
      "aria-label": "Question",
      tabindex: 0,
    }),
    [text(html("p"), () => exhibit()?.question), choiceBars(() => exhibit()?.choices ?? [])],
  );
  const scores = group(
    html("div", { class: "sb-results sb-scrolls", role: "group", "aria-label": "Scores", tabindex: 0 }),
    [deskTable(() => page.state.scores)],
  );
  const act = ({ action, student }: DeskRow): void =>
    page.send(action === "hunt" ? { do: "begin", value: "hunt", student } : { do: "show game", student });
  const shown = group(html("div", "sb-exhibit"), [
    when(() => exhibit()?.question, question),
    ...(page.state.rows ? [board(page, 0), board(page, 1)] : []),
    histogram(() => exhibit()?.histogram),
    progressBars(() => exhibit()?.progress ?? []),
    smallGames(
      () => exhibit()?.games ?? [],
      page.state,
      (student) => page.send({ do: "show game", student }),
    ),
    when(
      () => exhibit()?.table,
      group(
        html("div", { class: "sb-results sb-scrolls", role: "group", "aria-label": "Table", tabindex: 0 }),
        [deskTable(() => exhibit()?.table, act)],
      ),
    ),
    text(html("p", "sb-count"), () => exhibit()?.count),
  ]);
  const drawParts = frame(page, {
    title: page.state.room,
    controls: [
      when(open, html("div", { class: "sb-group", role: "group", "aria-label": "Begin" }, ...starters)),
    ],
    folds: [new Sheet("Students", studentList(page)), resultsSheet(page), settingsSheet(page)].map((sheet) =>
      when(open, sheet),
    ),
    actions: [
      when(() => page.state.scores.rows.length, switchTo("Scores", "scores")),
      when(exhibit, switchTo("Show the link", "link")),
      when(() => page.state.questionsLeft, nextQuestion),
      when(() => exhibit()?.revealable, reveal),
      when(() => exhibit()?.endable, endRound),
    ],
    // Under the desk, a notice would be off the bottom of a small screen.
    strip: [page.problems],
    main: [
      when(() => showing() === "link", joiningPanel(page)),
      when(() => showing() === "activity", shown),
      when(() => showing() === "scores", group(html("div", "sb-exhibit sb-scores"), [scores])),
    ],
  });
  return {
    draw() {
      if (tick !== page.state.tick) {
        [tick, inPlace] = [page.state.tick, null];
        for (const list of shown.element.querySelectorAll(".sb-scrolls")) list.scrollTop = 0;
      }
      drawParts();
    },
    focus: () => page.widget.focus({ preventScroll: true }),
  };
}

function board(page: Page<DeskSnapshot>, index: number): Component {
  const shown = () => page.state.exhibit?.boards[index];
  const sea = () => shown()?.sea as SeaBattleSea;
  const panel = new SeaPanel(() => shown()?.title ?? "", page.state, {
    sea,
    scene: () => withShots(seaBattleScene(sea(), page.state, "unfired"), sea(), page.state, ""),
    input: {},
  });
  return when(shown, { element: panel.element, draw: () => shown() && panel.draw() });
}

function resultsSheet(page: Page<DeskSnapshot>): Sheet {
  const save = ({ file }: { file?: string | null }): void => {
    // The byte order mark tells Excel that this is UTF-8.
    if (file) download(`${page.state.room}.csv`, "text/csv", "\uFEFF", file);
  };
  return new Sheet("Results", [
    field(
      "Every answer, hunt, fleet and game",
      button("Download CSV", () => page.send({ do: "download" }, save)),
    ),
    deskTable(() => page.state.months[0]),
    deskTable(() => page.state.months[1]),
  ]);
}

function settingsSheet(page: Page<DeskSnapshot>): Sheet {
  const help = toggle(
    "Allow heatmaps and tips",
    () => page.state.helpAllowed,
    (value) => page.send({ do: "aids", value }),
  );
  return new Sheet("Settings", [
    field("Help in hunts and games", help),
    reachChoice(page),
    field(
      "Delete",
      button("Delete this room", () => page.send({ do: "delete room" })),
      "This erases its students and all their results.",
    ),
  ]);
}
