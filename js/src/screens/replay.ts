// A finished game of either kind, one move at a time.
import { nameOf } from "../board/squares";
import { group, when } from "../component";
import { capitalised, html, set } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { choice, heatmapChoice, toggle } from "../panels/controls";
import { countRequest } from "../panels/counts";
import { shortcut } from "../panels/menu";
import { notes } from "../panels/notes";
import { reviewPanel } from "../panels/review";
import { roster } from "../panels/roster";
import { savePageButton } from "../panels/save_page";
import { scrubber, stepButtons } from "../panels/scrubber";
import { SeaPanel } from "../panels/sea";
import { chartOver } from "../panels/win_chart";
import type { Side } from "../state";
import type { ReplaySnapshot } from "../wire";
import { sceneOf } from "./scenes";
import { withShots } from "./shots";

export function replayScreen(page: Page<ReplaySnapshot>): Screen {
  const seaPanel = (label: string, side: Side) => {
    const panel = new SeaPanel(label, page.state, {
      sea: () => page.state[side],
      quiet: () => side === "own",
      count: countRequest(page, side),
      scene: () =>
        withShots(
          { ...sceneOf(page.state, page.state[side], "unfired"), use: () => "choose" },
          page.state[side],
          page.state,
          "better",
        ),
      input: { choose: (square) => page.send({ do: "find", sea: side, square: nameOf(square, page.state) }) },
    });
    panel.element.classList.add(`sb-${side}`);
    return panel;
  };
  const alone = !page.state.sides.includes("own");
  set(page.root, { "data-kind": page.state.kind, "data-front": alone ? null : "enemy" });
  const last = () => page.state.steps;
  const steps = scrubber(page, last, () =>
    page.state.step === last()
      ? "The end"
      : `${capitalised(page.state.moveNoun)} ${page.state.step + 1} of ${last()}`,
  );
  const draw = frame(page, {
    title: page.state.back ? "Review" : "Replay",
    controls: [
      when(
        () => !alone,
        choice("From whose seat", {
          options: () => ["0", "1"],
          chosen: () => String(page.state.seat),
          choose: (seat) => page.send({ do: "side", value: Number(seat) }),
          nameOf: (seat) => page.state.names[Number(seat)] ?? seat,
        }),
      ),
      group(html("div", "sb-group"), [
        toggle(
          alone ? "Show the fleet" : "Both fleets",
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
    folds: [savePageButton(page)],
    actions: [stepButtons(page, last)],
    main: [
      ...(alone ? [] : [seaPanel("Your fleet", "own")]),
      seaPanel("Enemy waters", "enemy"),
      page.state.winChart ? chartOver(page, steps) : steps,
      group(html("div", "sb-side"), [
        heatmapChoice(
          () => page.state,
          (value) => page.send({ do: "heatmap", value }),
        ),
        notes(() => page.state.notes),
        reviewPanel(page),
        when(
          () => !page.state.review,
          roster("Enemy ships left", () => page.state.enemy.roster),
        ),
        group(html("div", "sb-group sb-shortcuts"), [shortcut(page, "analyse"), shortcut(page, "play on")]),
      ]),
    ],
  });
  return { draw, focus: () => steps.slider.focus({ preventScroll: true }) };
}
