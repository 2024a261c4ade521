// A position with a question, and the answer shown on the board.
import type { Scene } from "../board/board";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { group, when } from "../component";
import { button, html, set, write } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { choice, text } from "../panels/controls";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import type { DrillSnapshot } from "../wire";
import { classicScene, UNFIRED } from "./classic_sea";

export function drillScreen(page: Page<DrillSnapshot>): Screen {
  const check = button("Check", () => page.send({ do: "check" }), "sb-primary");
  const next = button("Next", () => page.send({ do: "next" }));
  const sea = new SeaPanel("Enemy waters", page.state, {
    sea: () => page.state.position,
    scene: () => scene(page.state),
    input: {
      choose: (square, repeat) =>
        repeat || page.state.verdict || page.send({ do: "choose", square: nameOf(square, page.state) }),
    },
  });
  const drawParts = frame(page, {
    title: page.state.back ? "Retry" : "Drill",
    controls: [
      choice("Kind of drill", {
        options: () => page.state.kinds,
        chosen: () => page.state.kind,
        choose: (value) => page.send({ do: "kind", value }),
      }),
    ],
    actions: [
      group(html("div", "sb-actions"), [when(() => page.state.many && !page.state.verdict, check), next]),
    ],
    main: [
      sea,
      group(html("div", "sb-side"), [
        text(html("strong"), () => page.state.heading),
        roster("Ships left", () => page.state.position.roster),
        text(html("p", "sb-fine-print"), () => key(page.state)),
      ]),
    ],
  });
  return {
    draw() {
      const { verdict } = page.state;
      set(page.root, { "data-right": verdict?.right ?? null });
      next.classList.toggle("sb-primary", Boolean(verdict));
      write(next, verdict ? "Next" : "Skip");
      drawParts();
    },
    focus: () => (page.state.verdict ? next : sea.board).focus(),
  };
}

function key({ verdict, given }: DrillSnapshot): string {
  if (verdict)
    return "The orange frames are the right answers. The sights are your choice, and red marks a mistake.";
  return given.length ? "The waves mark water that spacing has already proved." : "";
}

function scene(state: DrillSnapshot): Scene {
  const { verdict, chosen, given, position } = state;
  const plain = classicScene(position, state, "unfired");
  const notes: [number[], string][] = [
    [given, "proven water"],
    [chosen, "chosen"],
    [verdict?.answers ?? [], "a right answer"],
    [verdict?.wrong ?? [], "wrong"],
  ];
  return {
    ...plain,
    advice: [...marks("water", given, state), ...marks("best", verdict?.answers ?? [], state)],
    hints: [...marks("target", chosen, state), ...marks("fault", verdict?.wrong ?? [], state)],
    describe: (square) =>
      [
        plain.describe(square),
        ...notes.flatMap(([squares, note]) => (squares.includes(square) ? note : [])),
      ].join(", "),
    use: (square) => (!verdict && position.marks[square] === UNFIRED ? "choose" : null),
  };
}
