// A position marked by hand, beside what a hit or a miss on one square would do to it.
import type { BoardInput } from "../board/input";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { type Component, group } from "../component";
import { button, html, set } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { choice, field, heatmapChoice, Sheet, toggle } from "../panels/controls";
import { roster } from "../panels/roster";
import { SeaPanel, type SeaScene } from "../panels/sea";
import { TipsPanel } from "../panels/tips";
import type { AnalyserSnapshot } from "../wire";
import { classicScene, HIT, MISS } from "./classic_sea";

const TOOLS = ["miss", "hit", "sunk", "erase"];
const GRID_HINT = "A dot or an empty cell is unknown, o a miss, x a hit and # a wreck. Headers are optional.";

export function analyserScreen(page: Page<AnalyserSnapshot>): Screen {
  const marker = new Marker(page);
  const tips = new TipsPanel(() => page.state.tips, page.draw);
  const undo = button("Undo", () => page.send({ do: "undo" }), "sb-repeats");
  const position = new SeaPanel("Position", page.state, {
    sea: () => page.state.position,
    scene: () =>
      marker.over(tips.over(classicScene(page.state.position, page.state, "unknown"), "enemy", page.state)),
    input: marker,
  });
  const whatIf = new SeaPanel("What if", page.state, {
    sea: () => page.state.whatIf,
    scene: () => ({ ...classicScene(page.state.whatIf, page.state, "unknown"), use: () => "choose" }),
    input: { choose: (square) => page.send({ do: "suppose", square: nameOf(square, page.state) }) },
  });
  const draw = frame(page, {
    title: "Analyser",
    controls: [
      choice("A tap marks", {
        options: () => TOOLS,
        chosen: () => marker.tool,
        choose: (tool) => marker.use(tool),
      }),
      choice("What if", {
        options: () => ["hit", "miss"],
        chosen: () => page.state.outcome,
        choose: (value) => page.send({ do: "suppose", value: value === "hit" ? "hit" : "miss" }),
        nameOf: (value) => `If a ${value}`,
      }),
      toggle(
        "Tips",
        () => page.state.tips,
        (value) => page.send({ do: "tips", value }),
      ),
    ],
    folds: [gridSheet(page)],
    actions: [
      group(html("div", "sb-actions"), [undo, button("Clear", () => page.send({ do: "clear" }))], () =>
        set(undo, { "aria-disabled": !page.state.canUndo }),
      ),
    ],
    main: [
      position,
      whatIf,
      group(html("div", "sb-side"), [
        heatmapChoice(
          () => page.state,
          (value) => page.send({ do: "heatmap", value }),
        ),
        roster("Ships left", () => page.state.position.roster),
        tips,
      ]),
    ],
  });
  return { draw, focus: () => position.board.focus() };
}

function gridSheet(page: Page<AnalyserSnapshot>): Sheet {
  const element = html("textarea", { rows: 12, "aria-label": "The grid as text", spellcheck: false });
  let shown = "";
  const grid: Component = {
    element,
    draw() {
      if (shown !== page.state.grid) element.value = shown = page.state.grid;
    },
  };
  const read = button("Use this grid", () => {
    sheet.close();
    page.send({ do: "paste", value: element.value });
  });
  const sheet = new Sheet("Grid as text", [field("Copy it, or paste another", grid, GRID_HINT), read]);
  return sheet;
}

/** Turns taps on the position into marks, with the chosen tool. */
class Marker implements BoardInput {
  tool = "miss";
  private firstEnd: number | null = null;

  constructor(private readonly page: Page<AnalyserSnapshot>) {}

  use(tool: string): void {
    [this.tool, this.firstEnd] = [tool, null];
    this.page.say(tool === "sunk" ? "Tap one end of the sunk ship, then the other." : null);
  }

  key(key: string): void {
    if (key === "u") this.page.send({ do: "undo" });
  }

  choose(square: number, repeat: boolean): void {
    const { state } = this.page;
    if (this.tool !== "sunk") {
      const already = state.position.marks[square] === { miss: MISS, hit: HIT }[this.tool];
      const value = already || this.tool === "erase" ? "unknown" : this.tool;
      if (!repeat) this.page.send({ do: "mark", square: nameOf(square, state), value });
    } else if (this.firstEnd === null) {
      this.firstEnd = square;
      this.page.say(`${nameOf(square, state)} is one end. Tap the other.`);
    } else {
      const start = nameOf(this.firstEnd, state);
      this.firstEnd = null;
      this.page.send({ do: "sink", start, end: nameOf(square, state) });
    }
  }

  over(scene: SeaScene): SeaScene {
    const { state, faults } = this.page;
    return {
      ...scene,
      hints: [
        ...scene.hints,
        ...marks("target", this.firstEnd === null ? [] : [this.firstEnd], state),
        ...marks("fault", [...faults, ...state.faults], state),
      ],
      use: () => "choose",
    };
  }
}
