// A finished game of either kind, one move at a time.
import type { Scene } from "../board/board";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { type Component, group, when } from "../component";
import { button, capitalised, html, set, write } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { choice, heatmapChoice, toggle } from "../panels/controls";
import { ReviewPanel } from "../panels/review";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import type { Side, Size } from "../state";
import type { ReplaySnapshot, Sea } from "../wire";
import { armadaScene } from "./armada_sea";
import { classicScene } from "./classic_sea";

/** How each game draws its own kind of sea. */
const SCENES: Record<string, (sea: never, size: Size, blank: string) => Scene> = {
  "sea battle": classicScene,
  armada: armadaScene,
};

export function replayScreen(page: Page<ReplaySnapshot>): Screen {
  const seaPanel = (label: string, side: Side) =>
    new SeaPanel(label, page.state, {
      sea: () => page.state[side],
      scene: () => scene(page.state, page.state[side]),
      input: { choose: (square) => page.send({ do: "find", sea: side, square: nameOf(square, page.state) }) },
    });
  const slider = html("input", { type: "range", min: 0, "aria-label": "Move" });
  const draw = frame(page, {
    title: "Replay",
    controls: [
      choice("From whose seat", {
        options: () => ["0", "1"],
        chosen: () => String(page.state.seat),
        choose: (seat) => page.send({ do: "side", value: Number(seat) }),
        nameOf: (seat) => page.state.names[Number(seat)] ?? seat,
      }),
      group(html("div", "sb-group"), [
        toggle(
          "Both fleets",
          () => page.state.both,
          (value) => page.send({ do: "both", value }),
        ),
        toggle(
          "Heatmap",
          () => page.state.heatmap,
          (value) => page.send({ do: "heatmap", value }),
        ),
      ]),
    ],
    actions: [
      html(
        "div",
        "sb-actions",
        button("Start", () => page.send({ do: "go", value: 0 })),
        button("Back", () => page.send({ do: "by", value: -1 }), "sb-repeats"),
        button("Next", () => page.send({ do: "by", value: 1 }), "sb-repeats sb-primary"),
        button("End", () => page.send({ do: "go", value: page.state.steps })),
      ),
    ],
    strip: [scrubber(page, slider)],
    main: [
      seaPanel("Your fleet", "own"),
      seaPanel("Enemy waters", "enemy"),
      group(html("div", "sb-side"), [
        heatmapChoice(
          () => page.state,
          (value) => page.send({ do: "heatmap", value }),
        ),
        new ReviewPanel(
          () => page.state.review,
          (command) => page.send(command),
        ),
        when(
          () => !page.state.review,
          roster("Enemy ships left", () => page.state.enemy.roster),
        ),
      ]),
    ],
  });
  return { draw, focus: () => slider.focus({ preventScroll: true }) };
}

function scene(state: ReplaySnapshot, sea: Sea): Scene {
  const plain = SCENES[state.kind]?.(sea as never, state, "unfired");
  if (!plain) throw new Error(`No board for ${state.kind}`);
  return {
    ...plain,
    hints: [
      ...plain.hints.filter(({ className }) => className !== "sb-latest"),
      ...marks("target", sea.aims, state),
    ],
    describe: (square) => plain.describe(square) + (sea.aims.includes(square) ? ", fired at now" : ""),
    use: () => "choose",
  };
}

function scrubber(page: Page<ReplaySnapshot>, slider: HTMLInputElement): Component {
  const place = html("span");
  let seeking = false;
  // One request at a time, so that a fast drag does not leave the kernel a queue to work through.
  const seek = (): void => {
    if (seeking) return;
    const value = Number(slider.value);
    seeking = true;
    page.send({ do: "go", value }, () => {
      seeking = false;
      if (Number(slider.value) !== value) seek();
    });
  };
  slider.addEventListener("input", seek);
  return {
    element: html("div", "sb-scrubber", slider, place),
    draw() {
      const { step, steps, moveNoun } = page.state;
      const words = step === steps ? "The end" : `${capitalised(moveNoun)} ${step + 1} of ${steps}`;
      set(slider, { max: steps, "aria-valuetext": words });
      if (!seeking) slider.value = String(step);
      write(place, words);
    },
  };
}
