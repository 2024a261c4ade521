// The menu: the other screens that open over this one.
import { type Component, group, when } from "../component";
import { button, html } from "../dom";
import type { Page } from "../page";
import type { Snapshot } from "../wire";
import { Sheet } from "./controls";

const ITEMS = {
  hunt: ["Today's hunt", "Sink one fleet in as few shots as you can. It is the same fleet for everyone."],
  "sea battle": ["Sea Battle", "The classic game: hide your fleet, and sink theirs first."],
  armada: ["Armada", "The ships move, and both sides give their orders at once."],
  drill: ["Drill", "Short questions that practise finding the best shot."],
  analyse: ["Analyse this position", "The probability of a ship on each square. In a battle this is help."],
  "play on": ["Play on from here", "Try another move from this position, for no points."],
} as const;

type MenuItem = keyof typeof ITEMS;

function menuButton(page: Page<Snapshot>, item: MenuItem, before?: () => void): HTMLElement {
  const element = button(ITEMS[item][0], () => {
    before?.();
    page.send({ do: "menu", value: item });
  });
  element.title = ITEMS[item][1];
  return element;
}

/** Those of these items that are open, as a row of buttons. */
export function menuButtons(page: Page<Snapshot>, items: MenuItem[]): Component {
  const open = (item: MenuItem) => page.state.menu.includes(item);
  const buttons = items.map((item) => when(() => open(item), menuButton(page, item)));
  return when(() => items.some(open), group(html("div", "sb-group sb-menu-items"), buttons));
}

export function menuSheet(page: Page<Snapshot>): Component {
  const row = (item: MenuItem): Component =>
    when(
      () => page.state.menu.includes(item),
      html(
        "div",
        "sb-item",
        menuButton(page, item, () => sheet.close()),
        html("p", {}, ITEMS[item][1]),
      ),
    );
  const sheet = new Sheet("More", [
    ...(Object.keys(ITEMS) as MenuItem[]).map(row),
    html("p", "sb-fine-print", "Each opens here. Close brings you back, with your game as you left it."),
  ]);
  return when(() => page.state.menu.length, sheet);
}
