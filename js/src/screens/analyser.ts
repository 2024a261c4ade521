// A position marked by hand, beside what each result of a shot on one square would do to it.
import { nameOf } from "../board/squares";
import { group, when } from "../component";
import { html } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { choice, field, heatmapChoice, Sheet, toggle } from "../panels/controls";
import { countRequest } from "../panels/counts";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import { TipsPanel } from "../panels/tips";
import type { AnalyserSnapshot } from "../wire";
import { editorActions, gridSheet, Marker, pasteNotes } from "./editor";
import { seaBattleScene } from "./sea_battle_sea";
import { fleetChoice, sentence, variantSwitches } from "./variants";

export function analyserScreen(page: Page<AnalyserSnapshot>): Screen {
  const marker = new Marker(page);
  const tips = new TipsPanel(() => page.state.tips, page.draw);
  const position = new SeaPanel("Position", page.state, {
    sea: () => page.state.position,
    scene: () =>
      marker.over(tips.over(seaBattleScene(page.state.position, page.state, "unknown"), "enemy", page.state)),
    input: marker,
    count: countRequest(page, "position"),
  });
  const whatIf = new SeaPanel("What if", page.state, {
    sea: () => page.state.whatIf,
    scene: () => ({ ...seaBattleScene(page.state.whatIf, page.state, "unknown"), use: () => "choose" }),
    input: { choose: (square) => page.send({ do: "suppose", square: nameOf(square, page.state) }) },
  });
  const outcomes = choice("What if", {
    options: () => page.state.outcomes.map(({ key }) => key),
    chosen: () => page.state.outcome,
    choose: (value) => page.send({ do: "suppose", value }),
    nameOf: (value) => page.state.outcomes.find(({ key }) => key === value)?.label ?? value,
    className: "sb-stacked",
  });
  const answered = () => page.state.answerShown !== false;
  const showAnswer = toggle("Show answer", answered, (value) => page.send({ do: "answer", value }));
  const draw = frame(page, {
    title: "Analyser",
    controls: [
      marker.tools(),
      when(() => page.state.answerShown !== null, showAnswer),
      when(
        answered,
        toggle(
          "Tips",
          () => page.state.tips,
          (value) => page.send({ do: "tips", value }),
        ),
      ),
    ],
    folds: [gridSheet(page), rulesSheet(page)],
    actions: [editorActions(page)],
    main: [
      position,
      when(answered, whatIf),
      group(html("div", "sb-side"), [
        pasteNotes(page),
        marker.ships(),
        heatmapChoice(
          () => page.state,
          (value) => page.send({ do: "heatmap", value }),
        ),
        outcomes,
        roster("Ships left", () => page.state.position.roster),
        tips,
      ]),
    ],
  });
  return { draw, focus: () => position.board.focus() };
}

function rulesSheet(page: Page<AnalyserSnapshot>): Sheet {
  const variants = ["named", "silent"] as const;
  const fleets =
    "Standard has five ships that never touch. In Touching they may. Russian has ten ships that never touch.";
  return new Sheet("Rules", [
    field("Fleet", fleetChoice(page), fleets),
    field(
      "What a shot tells",
      group(html("div", "sb-group"), variantSwitches(page, [...variants])),
      ...variants.map(sentence),
    ),
  ]);
}
