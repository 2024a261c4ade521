// The menu of a widget's places, and the line that says what is waiting at the others.
import { type Component, group, when } from "../component";
import { button, fill, html, set, show } from "../dom";
import type { Page } from "../page";
import type { MenuItem, Snapshot } from "../wire";
import { Sheet } from "./controls";

const SHORTCUTS = {
  analyse: ["Analyse this position", "Take it to the Analyser. In a battle this is help."],
  "play on": ["Play on from here", "Try another move from this position, for no points."],
} as const;

type Shortcut = keyof typeof SHORTCUTS;

export function placeButton(page: Page<Snapshot>, label: string, name: string): HTMLElement {
  return button(label, () => page.send({ do: "menu", value: name }));
}

/** Those of these places that are not on show, as a row of buttons. */
export function placeButtons(page: Page<Snapshot>, names: string[]): Component {
  const element = html("div", "sb-group");
  const others = () => otherPlaces(page).filter(({ name }) => names.includes(name));
  const draw = () =>
    fill(element, others(), (places) => places.map(({ name, title }) => placeButton(page, title, name)));
  return { element, draw };
}

/** A button that takes the position on show to another place, while it can. */
export function shortcut(page: Page<Snapshot>, name: Shortcut): Component {
  const element = placeButton(page, SHORTCUTS[name][0], name);
  element.title = SHORTCUTS[name][1];
  return when(() => page.state.menu?.shortcuts.includes(name), element);
}

function otherPlaces({ state: { menu } }: Page<Snapshot>): MenuItem[] {
  return menu?.places.filter(({ name }) => name !== menu.here) ?? [];
}

export function menuSheet(page: Page<Snapshot>): Component {
  const row = (opener: Component | HTMLElement, about: string, urgent = false) =>
    group(html("div", { class: "sb-place", "data-urgent": urgent }), [opener, html("p", {}, about)]);
  const placeRow = ({ name, title, about, waiting }: MenuItem): HTMLElement => {
    const here = name === page.state.menu?.here;
    const opener = here ? button(title, () => {}) : placeButton(page, title, name);
    set(opener, { "aria-current": here ? "page" : null });
    return row(opener, (!here && waiting?.text) || about, !here && waiting?.urgent).element;
  };
  const list = html("div", "sb-places");
  const sheet = new Sheet("More", [
    { element: list, draw: () => fill(list, page.state.menu?.places ?? [], (all) => all.map(placeRow)) },
    ...(Object.keys(SHORTCUTS) as Shortcut[]).map((name) =>
      when(() => page.state.menu?.shortcuts.includes(name), row(shortcut(page, name), SHORTCUTS[name][1])),
    ),
    html("p", "sb-fine-print", "Each place stays as you leave it."),
  ]);
  sheet.element.classList.add("sb-menu");
  sheet.element.addEventListener("click", ({ target }) => {
    if ((target as Element).matches(".sb-place button")) sheet.close();
  });
  return when(() => page.state.menu, sheet);
}

/** What is urgent comes first. A tap goes to that place. */
export function waitingLine(page: Page<Snapshot>): Component {
  const element = html("div", {
    class: "sb-waiting",
    role: "group",
    "aria-label": "Waiting elsewhere",
    "aria-live": "polite",
  });
  const entry = ({ name, title, waiting }: MenuItem): HTMLElement => {
    const opener = placeButton(page, "", name);
    opener.append(html("strong", {}, title), html("span", {}, `: ${waiting?.text}`));
    set(opener, { "data-urgent": Boolean(waiting?.urgent) });
    return opener;
  };
  return {
    element,
    draw() {
      const places = otherPlaces(page).filter(({ waiting }) => waiting);
      places.sort((one, other) => Number(other.waiting?.urgent) - Number(one.waiting?.urgent));
      show(element, places.length);
      page.root.classList.toggle("sb-with-waiting", places.length > 0);
      fill(element, places, () => places.map(entry));
    },
  };
}
