// Marking a position by hand: what the Analyser and the Inspector share.
import type { BoardInput } from "../board/input";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { type Component, group } from "../component";
import { button, html, set } from "../dom";
import type { Page } from "../page";
import { choice, field, Sheet } from "../panels/controls";
import type { SeaScene } from "../panels/sea";
import type { EditorState, Snapshot } from "../wire";
import { HIT, MISS } from "./classic_sea";

export type Edited = Snapshot & { editor: EditorState };

const TOOLS = ["miss", "hit", "sunk", "erase"];
const GRID_HINT = "A dot or an empty cell is unknown, o a miss, x a hit and # a wreck. Headers are optional.";

export function editorActions(page: Page<Edited>): Component {
  const undo = button("Undo", () => page.send({ do: "undo" }), "sb-repeats");
  const clear = button("Clear", () => page.send({ do: "clear" }));
  return group(html("div", "sb-actions"), [undo, clear], () =>
    set(undo, { "aria-disabled": !page.state.editor.canUndo }),
  );
}

export function gridSheet(page: Page<Edited>): Sheet {
  const element = html("textarea", { rows: 12, "aria-label": "The grid as text", spellcheck: false });
  let shown = "";
  const grid: Component = {
    element,
    draw() {
      if (shown !== page.state.editor.grid) element.value = shown = page.state.editor.grid;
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
export class Marker implements BoardInput {
  private tool = "miss";
  private firstEnd: number | null = null;

  constructor(private readonly page: Page<Edited>) {}

  tools(): Component {
    return choice("A tap marks", {
      options: () => TOOLS,
      chosen: () => this.tool,
      choose: (tool) => this.use(tool),
    });
  }

  private use(tool: string): void {
    [this.tool, this.firstEnd] = [tool, null];
    this.page.say(tool === "sunk" ? "Tap one end of the sunk ship, then the other." : null);
  }

  key(key: string): void {
    if (key === "u") this.page.send({ do: "undo" });
  }

  choose(square: number, repeat: boolean): void {
    const { state } = this.page;
    if (this.tool !== "sunk") {
      const already = state.editor.marks[square] === { miss: MISS, hit: HIT }[this.tool];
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
        ...marks("fault", [...faults, ...state.editor.faults], state),
      ],
      use: () => "choose",
    };
  }
}
