// Ways onward: the other screens that open over this one.
import { type Component, group, when } from "../component";
import { button, html } from "../dom";
import type { Page } from "../page";
import type { Snapshot } from "../wire";
import { Sheet } from "./controls";

const WAYS = {
  hunt: ["Today's hunt", "Sink one fleet in as few shots as you can. It is the same fleet for everyone."],
  "sea battle": ["Sea Battle", "The classic game: hide your fleet, and sink theirs first."],
  armada: ["Armada", "The ships move, and both sides give their orders at once."],
  drill: ["Drill", "Short questions that practise finding the best shot."],
  analyse: ["Analyse this position", "The probability of a ship on each square. In a battle this is help."],
  "play on": ["Play on from here", "Try another move from this position, for no points."],
} as const;

type Way = keyof typeof WAYS;

function wayButton(page: Page<Snapshot>, way: Way, before?: () => void): HTMLElement {
  const element = button(WAYS[way][0], () => {
    before?.();
    page.send({ do: "onward", value: way });
  });
  element.title = WAYS[way][1];
  return element;
}

/** Those of these ways that are open, as a row of buttons. */
export function wayButtons(page: Page<Snapshot>, ways: Way[]): Component {
  const open = (way: Way) => page.state.ways.includes(way);
  const buttons = ways.map((way) => when(() => open(way), wayButton(page, way)));
  return when(() => ways.some(open), group(html("div", "sb-group sb-ways"), buttons));
}

export function waysSheet(page: Page<Snapshot>): Component {
  const row = (way: Way): Component =>
    when(
      () => page.state.ways.includes(way),
      html(
        "div",
        "sb-way",
        wayButton(page, way, () => sheet.close()),
        html("p", {}, WAYS[way][1]),
      ),
    );
  const sheet = new Sheet("More", [
    ...(Object.keys(WAYS) as Way[]).map(row),
    html("p", "sb-fine-print", "Each opens here. Close brings you back, with your game as you left it."),
  ]);
  return when(() => page.state.ways.length, sheet);
}
