// The anywidget entry point: picks the screen that the state asks for.

import type { Model } from "./channel";
import { Page, type Screen } from "./page";
import { AnalyserScreen } from "./screens/analyser";
import { ArmadaScreen } from "./screens/armada";
import { ClassicScreen } from "./screens/classic";

// Each screen narrows the state to its own game's.
const SCREENS: Record<string, new (page: Page<never>) => Screen> = {
  classic: ClassicScreen,
  armada: ArmadaScreen,
  analyser: AnalyserScreen,
};

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const { game } = model.get("state");
  const Chosen = SCREENS[game];
  if (!Chosen) throw new Error(`No screen for ${game}`);
  const page = new Page<never>(model);
  return page.mount(el, new Chosen(page));
}

export default { render };
