// The anywidget entry point: picks the screen that the state asks for.

import type { Model } from "./channel";
import { holdsFocus } from "./dom";
import { layoutOf, Page, type Screen } from "./page";
import { AnalyserScreen } from "./screens/analyser";
import { ArmadaScreen } from "./screens/armada";
import { ClassicScreen } from "./screens/classic";
import { DrillScreen } from "./screens/drill";
import { LeaderboardScreen } from "./screens/leaderboard";
import { ReplayScreen } from "./screens/replay";

// Each screen narrows the state to its own game's.
const SCREENS: Record<string, new (page: Page<never>) => Screen> = {
  classic: ClassicScreen,
  armada: ArmadaScreen,
  leaderboard: LeaderboardScreen,
  replay: ReplayScreen,
  drill: DrillScreen,
  analyser: AnalyserScreen,
};

function mount(model: Model, el: HTMLElement, focused: boolean): () => void {
  const { game } = model.get("state");
  const Chosen = SCREENS[game];
  if (!Chosen) throw new Error(`No screen for ${game}`);
  const page = new Page<never>(model);
  const screen = new Chosen(page);
  const unmount = page.mount(el, screen);
  if (focused) screen.focus();
  return unmount;
}

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  let layout = layoutOf(model.get("state"));
  let unmount = mount(model, el, false);
  const remount = (): void => {
    if (layout === layoutOf(model.get("state"))) return;
    const focused = holdsFocus(el);
    layout = layoutOf(model.get("state"));
    unmount();
    unmount = mount(model, el, focused);
  };
  model.on("change:state", remount);
  return () => {
    model.off("change:state", remount);
    unmount();
  };
}

export default { render };
