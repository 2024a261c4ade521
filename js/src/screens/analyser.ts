// A position marked by hand, beside what a hit or a miss on one square would do to it.
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { button, html, set } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { Choice, field, heatmapChoice, Sheet, Toggle } from "../panels/controls";
import { Roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import { TipsPanel } from "../panels/tips";
import type { PageState, Tip } from "../wire";
import { type ClassicSea, classicScene, HIT, MISS } from "./classic_sea";

interface AnalyserState extends PageState {
  position: ClassicSea;
  whatIf: ClassicSea;
  outcome: string;
  supposed: number | null;
  faults: number[];
  heatmap: string;
  heatmaps: string[];
  tips: Tip[] | null;
  canUndo: boolean;
  grid: string;
}

const TOOLS = ["miss", "hit", "sunk", "erase"];
const GRID_HINT = "A dot or an empty cell is unknown, o a miss, x a hit and # a wreck. Headers are optional.";

export class AnalyserScreen implements Screen {
  private tool = "miss";
  private firstEnd: number | null = null;
  private readonly tools = new Choice("A tap marks", (tool) => this.use(tool));
  private readonly maps = heatmapChoice((value) => this.page.send({ do: "heatmap", value }));
  private readonly outcomes = new Choice(
    "What if",
    (value) => this.page.send({ do: "suppose", value }),
    (value) => `If a ${value}`,
  );
  private readonly tipsToggle = new Toggle("Tips", (value) => this.page.send({ do: "tips", value }));
  private readonly undo = button("Undo", () => this.page.send({ do: "undo" }), "sb-repeats");
  private readonly roster = new Roster("Ships left");
  private readonly text = html("textarea", { rows: 12, "aria-label": "The grid as text", spellcheck: false });
  private readonly tips: TipsPanel;
  private readonly position: SeaPanel;
  private readonly whatIf: SeaPanel;
  private gridShown = "";

  constructor(private readonly page: Page<AnalyserState>) {
    this.tips = new TipsPanel(page.draw);
    this.position = new SeaPanel("Position", page.state, {
      choose: (square, repeat) => this.mark(square, repeat),
      key: (key) => key === "u" && page.send({ do: "undo" }),
    });
    this.whatIf = new SeaPanel("What if", page.state, {
      choose: (square) => page.send({ do: "suppose", square: nameOf(square, page.state) }),
    });
    const read = button("Use this grid", () => {
      sheet.open(false);
      page.send({ do: "paste", value: this.text.value });
    });
    const sheet = new Sheet("Grid as text", field("Copy it, or paste another", this.text, GRID_HINT), read);
    frame(page, {
      title: "Analyser",
      controls: [this.tools.element, this.outcomes.element, this.tipsToggle.element],
      folds: [sheet.element],
      actions: [
        html(
          "div",
          "sb-actions",
          this.undo,
          button("Clear", () => page.send({ do: "clear" })),
        ),
      ],
      main: [
        this.position.element,
        this.whatIf.element,
        html("div", "sb-side", this.maps.element, this.roster.element, this.tips.element),
      ],
    });
  }

  draw(): void {
    const { state, faults } = this.page;
    this.tools.draw(TOOLS, this.tool);
    this.maps.draw(state.heatmaps, state.heatmap);
    this.outcomes.draw(["hit", "miss"], state.outcome);
    this.tipsToggle.draw(state.tips !== null);
    this.tips.draw(state.tips);
    this.roster.draw(state.position.roster);
    set(this.undo, { "aria-disabled": !state.canUndo });
    if (this.gridShown !== state.grid) this.text.value = this.gridShown = state.grid;
    const meanings = this.tips.meanings("enemy");
    const scene = classicScene(state.position, state, "unknown");
    this.position.draw(state.position, {
      ...scene,
      hints: [
        ...this.tips.pieces("enemy", state),
        ...marks("target", this.firstEnd === null ? [] : [this.firstEnd], state),
        ...marks("fault", [...faults, ...state.faults], state),
      ],
      describe: (square) => scene.describe(square) + (meanings.get(square) ?? ""),
      use: () => "choose",
    });
    this.whatIf.draw(state.whatIf, { ...classicScene(state.whatIf, state, "unknown"), use: () => "choose" });
  }

  focus(): void {
    this.position.board.focus();
  }

  private use(tool: string): void {
    [this.tool, this.firstEnd] = [tool, null];
    this.page.say(tool === "sunk" ? "Tap one end of the sunk ship, then the other." : null);
  }

  private mark(square: number, repeat: boolean): void {
    const { state } = this.page;
    if (this.tool !== "sunk") {
      const already = state.position.marks[square] === { miss: MISS, hit: HIT }[this.tool];
      const value = already || this.tool === "erase" ? "unknown" : this.tool;
      if (!repeat) this.page.send({ do: "mark", square: nameOf(square, state), value });
    } else if (this.firstEnd === null) {
      this.firstEnd = square;
      this.page.say(`${nameOf(square, state)} is one end. Tap the other.`);
    } else {
      const from = nameOf(this.firstEnd, state);
      this.firstEnd = null;
      this.page.send({ do: "sink", from, to: nameOf(square, state) });
    }
  }
}
