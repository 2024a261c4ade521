// A position with a question, and the answer shown on the board.
import type { Scene } from "../board/board";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { group, when } from "../component";
import { button, capitalised, html, set, write } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { choice, text } from "../panels/controls";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import type { DrillSnapshot } from "../wire";
import { seaBattleScene, UNFIRED } from "./sea_battle_sea";
import { withFirstTry } from "./shots";

export function drillScreen(page: Page<DrillSnapshot>): Screen {
  const check = button("Check", () => page.send({ do: "check" }), "sb-primary");
  const next = button("Next", () => page.send({ do: "next" }));
  const guess = html("input", { "aria-label": "Probability in percent", inputmode: "decimal", size: 5 });
  const sendGuess = () => page.send({ do: "check", values: [guess.value] });
  guess.addEventListener("keydown", (event) => event.key === "Enter" && sendGuess());
  const guessing = () => page.state.asked !== null && !page.state.verdict;
  const sea = new SeaPanel("Enemy waters", page.state, {
    sea: () => page.state.position,
    scene: () => withFirstTry(scene(page.state), page.state.firstTry, page.state),
    input: {
      choose: (square, repeat) =>
        repeat ||
        !takesSquares(page.state) ||
        page.send({ do: "choose", square: nameOf(square, page.state) }),
    },
  });
  const drawParts = frame(page, {
    title: page.state.back && !page.state.kinds.length ? "Retry" : "Drill",
    controls: [
      choice("Kind of drill", {
        options: () => page.state.kinds,
        chosen: () => page.state.kind,
        choose: (value) => page.send({ do: "kind", value }),
        nameOf: (value) => (value === "mine" ? "My mistakes" : capitalised(value)),
      }),
    ],
    actions: [
      group(html("div", "sb-actions"), [
        when(guessing, html("div", "sb-group", guess, "%", button("Check", sendGuess, "sb-primary"))),
        when(() => page.state.many && !page.state.verdict, check),
        next,
      ]),
    ],
    main: [
      sea,
      group(html("div", "sb-side"), [
        text(html("strong"), () => page.state.heading),
        roster("Ships left", () => page.state.position.roster),
        text(html("p", "sb-fine-print"), () => key(page.state)),
        text(html("p"), () => page.state.progress),
      ]),
    ],
  });
  let tick = page.state.tick;
  return {
    draw() {
      const { verdict } = page.state;
      const fresh = tick !== page.state.tick;
      tick = page.state.tick;
      if (fresh) guess.value = "";
      set(page.root, { "data-right": verdict?.right ?? null });
      next.classList.toggle("sb-primary", Boolean(verdict));
      write(next, verdict ? "Next" : "Skip");
      drawParts();
      if (fresh && guessing() && next.matches(":focus")) guess.focus({ preventScroll: true });
    },
    focus: () => (page.state.verdict ? next : guessing() ? guess : sea.board).focus(),
  };
}

function takesSquares({ verdict, asked }: DrillSnapshot): boolean {
  return !verdict && asked === null;
}

function key({ verdict, given, asked }: DrillSnapshot): string {
  if (asked !== null) return "The orange frame marks the square that is asked about.";
  if (verdict)
    return "The orange frames are the right answers. The crosshairs are your choice, and a red square is a mistake.";
  return given.length ? "The waves mark water that spacing has already proved." : "";
}

function scene(state: DrillSnapshot): Scene {
  const { verdict, chosen, given, position } = state;
  const plain = seaBattleScene(position, state, "unfired");
  const asked = state.asked === null ? [] : [state.asked];
  const notes: [number[], string][] = [
    [asked, "asked about"],
    [given, "proven water"],
    [chosen, "chosen"],
    [verdict?.answers ?? [], "a right answer"],
    [verdict?.wrong ?? [], "wrong"],
  ];
  return {
    ...plain,
    advice: [
      ...marks("water", given, state),
      ...marks("best", [...asked, ...(verdict?.answers ?? [])], state),
    ],
    hints: [...marks("target", chosen, state), ...marks("fault", verdict?.wrong ?? [], state)],
    describe: (square) =>
      [
        plain.describe(square),
        ...notes.flatMap(([squares, note]) => (squares.includes(square) ? note : [])),
      ].join(", "),
    use: (square) => (takesSquares(state) && position.marks[square] === UNFIRED ? "choose" : null),
  };
}
