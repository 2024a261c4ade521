// Marking a position by hand: what the Analyser and the Inspector share.
import type { BoardInput } from "../board/input";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { type Component, drawAll, group, when } from "../component";
import { button, fill, html, set } from "../dom";
import type { Page } from "../page";
import { choice, field, labelled, Sheet, text } from "../panels/controls";
import type { SeaScene } from "../panels/sea";
import type { EditorState, Snapshot } from "../wire";
import { HIT, MISS } from "./sea_battle_sea";

export type Edited = Snapshot & { editor: EditorState };

const UNKNOWN_SHIP = "Not known";
const GRID_HINT = "A dot or an empty cell is unknown, o a miss, x a hit and # a wreck. Headers are optional.";

export function editorActions(page: Page<Edited>): Component {
  const undo = button("Undo", () => page.send({ do: "undo" }), "sb-repeats");
  const clear = button("Clear", () => page.send({ do: "clear" }));
  return group(html("div", "sb-actions"), [undo, clear], () =>
    set(undo, { "aria-disabled": !page.state.editor.canUndo }),
  );
}

/** The line is also left selected in the sheet, since without HTTPS there is no clipboard. */
function copyPosition(page: Page<Edited>): Component {
  const line = html("input", { readonly: true, "aria-label": "The position as one line" });
  const copy = button("Copy position", () => {
    line.select();
    const byHand = () => page.say("The line is selected. Copy it with the keyboard or the menu.");
    if (!navigator.clipboard) return byHand();
    navigator.clipboard
      .writeText(line.value)
      .then(() => page.say("The position is copied, with its rules."), byHand);
  });
  return group(html("div", "sb-link"), [line, copy], () => {
    if (line.value !== page.state.editor.line) line.value = page.state.editor.line;
  });
}

/** How the pasted text was read, and a choice for each symbol that could mean several things. */
export function pasteNotes(page: Page<Edited>): Component {
  const list = html("div", "sb-symbols");
  let rows: Component[] = [];
  const questions = () => page.state.editor.questions;
  const row = (symbol: string, words: string, meanings: string[]): Component =>
    labelled(
      words,
      choice(words, {
        options: () => meanings,
        chosen: () => questions().find((each) => each.symbol === symbol)?.meaning,
        choose: (value) => page.send({ do: "symbol", symbol, value }),
      }),
    );
  const choices: Component = {
    element: list,
    draw() {
      const asked = questions().map(({ symbol, words, meanings }) => [symbol, words, meanings] as const);
      fill(list, asked, () => {
        rows = asked.map((each) => row(...each));
        return rows.map(({ element }) => element);
      });
      drawAll(rows);
    },
  };
  const notes = () => page.state.editor.notes.join(" ");
  const close = button("Close", () => page.send({ do: "close notes" }), "sb-quiet");
  const parts = [
    html("div", "sb-pasted-title", html("strong", {}, "Pasted text"), close),
    text(html("p", { "aria-live": "polite" }), notes),
    when(() => questions().length, choices),
  ];
  return when(notes, group(html("div", "sb-pasted"), parts));
}

export function gridSheet(page: Page<Edited>): Sheet {
  const element = html("textarea", { rows: 11, "aria-label": "The grid as text", spellcheck: false });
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
  const sheet = new Sheet("Grid as text", [
    copyPosition(page),
    field("Paste a grid, or a copied position", grid, GRID_HINT),
    read,
  ]);
  return sheet;
}

/** Turns taps on the position into marks, with the chosen tool. */
export class Marker implements BoardInput {
  private tool = "miss";
  private ship = UNKNOWN_SHIP;
  private firstEnd: number | null = null;

  constructor(private readonly page: Page<Edited>) {}

  tools(): Component {
    return choice("A tap marks", {
      options: () => this.page.state.editor.tools,
      chosen: () => this.tool,
      choose: (tool) => this.use(tool),
    });
  }

  /** Where hits are named, the ship that the next hit is on. */
  ships(): Component {
    const names = () => this.page.state.editor.ships;
    const list = html("select", { "aria-label": "A hit is on" });
    list.addEventListener("change", () => {
      this.ship = list.value;
      this.use("hit");
    });
    const draw = (): void => {
      const all = [UNKNOWN_SHIP, ...names()];
      if (!all.includes(this.ship)) this.ship = UNKNOWN_SHIP;
      fill(list, all, () => all.map((name) => html("option", { value: name }, name)));
      list.value = this.ship;
    };
    return when(() => names().length, labelled("A hit is on", { element: list, draw }));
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
      const mark = this.tool === "hit" && this.ship !== UNKNOWN_SHIP ? this.ship : this.tool;
      const value = already || this.tool === "erase" ? "unknown" : mark;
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
