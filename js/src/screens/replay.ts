// A finished game of either kind, one move at a time.
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { button, html, set, show, write } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { Choice, heatmapChoice, Toggle } from "../panels/controls";
import { type Review, ReviewPanel } from "../panels/review";
import { Roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import type { PageState } from "../wire";
import { armadaScene } from "./armada_sea";
import type { ArmadaSea } from "./armada_wire";
import { type ClassicSea, classicScene } from "./classic_sea";
import type { Side } from "./table";

type ReplaySea = (ClassicSea | ArmadaSea) & { aims: number[] };

interface ReplayState extends PageState {
  kind: string;
  step: number;
  steps: number;
  seat: number;
  names: string[];
  both: boolean;
  heatmap: string | null;
  heatmaps: string[];
  own: ReplaySea;
  enemy: ReplaySea;
  review: Review | { pending: true } | null;
}

export class ReplayScreen implements Screen {
  private readonly seat = new Choice(
    "From whose seat",
    (seat) => this.page.send({ do: "side", value: Number(seat) }),
    (seat) => this.page.state.names[Number(seat)] ?? seat,
  );
  private readonly both = new Toggle("Both fleets", (value) => this.page.send({ do: "both", value }));
  private readonly heatmap = new Toggle("Heatmap", (value) => this.page.send({ do: "heatmap", value }));
  private readonly maps = heatmapChoice((value) => this.page.send({ do: "heatmap", value }));
  private readonly slider = html("input", { type: "range", min: 0, "aria-label": "Move" });
  private readonly place = html("span");
  private readonly review = new ReviewPanel((command) => this.page.send(command));
  private readonly roster = new Roster("Enemy ships left");
  private readonly seas: Record<Side, SeaPanel>;
  private seeking = false;

  constructor(private readonly page: Page<ReplayState>) {
    const sea = (label: string, side: Side) =>
      new SeaPanel(label, page.state, {
        choose: (square) => page.send({ do: "find", sea: side, square: nameOf(square, page.state) }),
      });
    this.seas = { own: sea("Your fleet", "own"), enemy: sea("Enemy waters", "enemy") };
    this.slider.addEventListener("input", () => this.seek());
    const steps = [
      button("Start", () => page.send({ do: "go", value: 0 })),
      button("Back", () => page.send({ do: "by", value: -1 }), "sb-repeats"),
      button("Next", () => page.send({ do: "by", value: 1 }), "sb-repeats sb-primary"),
      button("End", () => page.send({ do: "go", value: page.state.steps })),
    ];
    frame(page, {
      title: "Replay",
      controls: [this.seat.element, html("div", "sb-group", this.both.element, this.heatmap.element)],
      actions: [html("div", "sb-actions", ...steps)],
      strip: html("div", "sb-scrubber", this.slider, this.place),
      main: [
        this.seas.own.element,
        this.seas.enemy.element,
        html("div", "sb-side", this.maps.element, this.review.element, this.roster.element),
      ],
    });
  }

  draw(): void {
    const { state } = this.page;
    const { step, steps } = state;
    this.seat.draw(["0", "1"], String(state.seat));
    this.both.draw(state.both);
    this.heatmap.draw(state.heatmap !== null);
    this.maps.draw(state.heatmaps, state.heatmap);
    show(this.maps.element, state.heatmap && state.heatmaps.length > 1);
    const place =
      step === steps ? "The end" : `${state.kind === "armada" ? "Round" : "Shot"} ${step + 1} of ${steps}`;
    set(this.slider, { max: steps, "aria-valuetext": place });
    if (!this.seeking) this.slider.value = String(step);
    write(this.place, place);
    this.review.draw(state.review);
    this.roster.draw(state.enemy.roster);
    show(this.roster.element, !state.review);
    for (const side of ["own", "enemy"] as const) {
      const sea = state[side];
      const scene = "pings" in sea ? armadaScene(sea, state, "unfired") : classicScene(sea, state, "unfired");
      this.seas[side].draw(sea, {
        ...scene,
        hints: [
          ...scene.hints.filter(({ className }) => className !== "sb-latest"),
          ...marks("target", sea.aims, state),
        ],
        describe: (square) => scene.describe(square) + (sea.aims.includes(square) ? ", fired at now" : ""),
        use: () => "choose",
      });
    }
  }

  focus(): void {
    this.slider.focus({ preventScroll: true });
  }

  /** One request at a time, so that a fast drag does not leave the kernel a queue to work through. */
  private seek(): void {
    if (this.seeking) return;
    const value = this.slider.valueAsNumber;
    this.seeking = true;
    this.page.send({ do: "go", value }, () => {
      this.seeking = false;
      if (this.slider.valueAsNumber !== value) this.seek();
    });
  }
}
