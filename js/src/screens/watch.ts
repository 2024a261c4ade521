// A game as someone with no seat sees it: the shots and the wrecks.
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { SeaPanel } from "../panels/sea";
import type { WatchSnapshot } from "../wire";
import { sceneOf } from "./scenes";

export function watchScreen(page: Page<WatchSnapshot>): Screen {
  const panels = page.state.seas.map((first, seat) => {
    const sea = () => page.state.seas[seat] ?? first;
    return new SeaPanel(() => `${page.state.names[seat]}'s fleet`, page.state, {
      sea,
      scene: () => sceneOf(page.state, sea(), "unfired"),
      input: {},
    });
  });
  return { draw: frame(page, { title: "Watching", main: panels }), focus: () => panels[0]?.board.focus() };
}
