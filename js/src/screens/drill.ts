// A position with a question, and the answer shown on the board.
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { button, html, set, show, write } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { Choice } from "../panels/controls";
import { Roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import type { PageState } from "../wire";
import { type ClassicSea, classicScene, UNFIRED } from "./classic_sea";

interface DrillState extends PageState {
  heading: string;
  kind: string;
  kinds: string[];
  many: boolean;
  position: ClassicSea;
  given: number[];
  chosen: number[];
  verdict: { right: boolean; wrong: number[]; answers: number[] } | null;
}

export class DrillScreen implements Screen {
  private readonly kinds = new Choice("Kind of drill", (value) => this.page.send({ do: "kind", value }));
  private readonly check = button("Check", () => this.page.send({ do: "check" }), "sb-primary");
  private readonly next = button("Next", () => this.page.send({ do: "next" }));
  private readonly heading = html("strong");
  private readonly key = html("p", "sb-fine-print");
  private readonly roster = new Roster("Ships left");
  private readonly sea: SeaPanel;

  constructor(private readonly page: Page<DrillState>) {
    this.sea = new SeaPanel("Enemy waters", page.state, {
      choose: (square, repeat) =>
        repeat || page.state.verdict || page.send({ do: "choose", square: nameOf(square, page.state) }),
    });
    frame(page, {
      title: page.state.back ? "Retry" : "Drill",
      controls: [this.kinds.element],
      actions: [html("div", "sb-actions", this.check, this.next)],
      main: [this.sea.element, html("div", "sb-side", this.heading, this.roster.element, this.key)],
    });
  }

  draw(): void {
    const { state, root } = this.page;
    const { verdict, many, chosen, given } = state;
    set(root, { "data-right": verdict?.right ?? null });
    this.kinds.draw(state.kinds, state.kind);
    show(this.check, many && !verdict);
    this.next.classList.toggle("sb-primary", verdict !== null);
    write(this.next, verdict ? "Next" : "Skip");
    write(this.heading, state.heading);
    write(
      this.key,
      verdict ? KEY : given.length ? "The waves mark water that spacing has already proved." : "",
    );
    this.roster.draw(state.position.roster);
    const scene = classicScene(state.position, state, "unfired");
    const notes: [number[], string][] = [
      [given, "proven water"],
      [chosen, "chosen"],
      [verdict?.answers ?? [], "a right answer"],
      [verdict?.wrong ?? [], "wrong"],
    ];
    this.sea.draw(state.position, {
      ...scene,
      hints: [
        ...marks("water", given, state),
        ...marks("aim", chosen, state),
        ...marks("best", verdict?.answers ?? [], state),
        ...marks("fault", verdict?.wrong ?? [], state),
      ],
      describe: (square) =>
        [
          scene.describe(square),
          ...notes.flatMap(([squares, note]) => (squares.includes(square) ? note : [])),
        ].join(", "),
      use: (square) => (!verdict && state.position.marks[square] === UNFIRED ? "choose" : null),
    });
  }

  focus(): void {
    (this.page.state.verdict ? this.next : this.sea.board).focus();
  }
}

const KEY = "The rings are the right answers. The sights are your choice, and red marks a mistake.";
