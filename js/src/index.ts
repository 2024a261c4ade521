// The anywidget entry point: picks the screen that the state asks for.

import type { Model } from "./channel";
import { holdsFocus, html } from "./dom";
import { layoutOf, Page, type Screen } from "./page";
import { growOnFirstTap } from "./panels/full_screen";
import { keepPolling } from "./polling";
import { rememberPrivateStates, withPrivateState } from "./private_state";
import { deskScreen } from "./room/desk";
import { hidingScreen, lobbyScreen, questionScreen } from "./room/student";
import { analyserScreen } from "./screens/analyser";
import { armadaScreen } from "./screens/armada";
import { armadaRetryScreen } from "./screens/armada_retry";
import { drillScreen } from "./screens/drill";
import { huntScreen } from "./screens/hunt";
import { inspectorScreen } from "./screens/inspector";
import { leaderboardScreen } from "./screens/leaderboard";
import { progressScreen } from "./screens/progress";
import { replayScreen } from "./screens/replay";
import { seaBattleScreen } from "./screens/sea_battle";
import { watchScreen } from "./screens/watch";
import { hearAfterSlowLoad, type Managed, redrawLostViews } from "./slow_loading";

// Each screen narrows the state to its own game's.
const SCREENS: Record<string, (page: Page<never>) => Screen> = {
  "sea battle": seaBattleScreen,
  armada: armadaScreen,
  "armada retry": armadaRetryScreen,
  hunt: huntScreen,
  leaderboard: leaderboardScreen,
  progress: progressScreen,
  replay: replayScreen,
  drill: drillScreen,
  analyser: analyserScreen,
  inspector: inspectorScreen,
  watch: watchScreen,
  desk: deskScreen,
  lobby: lobbyScreen,
  question: questionScreen,
  hiding: hidingScreen,
  private: standInScreen,
};

/** Only a status line. A live kernel answers the page's first poll with the real state. */
function standInScreen(page: Page<never>): Screen {
  page.root.append(page.status);
  return { draw() {}, focus: () => page.widget.focus() };
}

function mount(model: Model, root: HTMLElement, focused: boolean): () => void {
  const { game } = model.get("state");
  const build = SCREENS[game];
  if (!build) throw new Error(`No screen for ${game}`);
  const page = new Page<never>(model, root);
  const screen = build(page);
  const unmount = page.mount(screen);
  if (focused) screen.focus();
  return unmount;
}

/** A browser would centre what the keyboard has reached, and push the rest of the game out of view. */
function keepInView(root: HTMLElement, focused: Element): void {
  if (!focused.matches(":focus-visible")) return;
  const reveal = () => {
    for (const each of [root, focused]) each.scrollIntoView({ block: "nearest" });
  };
  reveal();
  requestAnimationFrame(reveal); // The notebook may scroll to the top of the cell meanwhile.
}

/** Draws the model's state, in a notebook or on a guest's page. Returns the function that takes it down. */
export function show(model: Model, el: HTMLElement): () => void {
  // The root outlasts each screen, so that full screen does too.
  const root = el.appendChild(html("div", { class: "seabattle", tabindex: -1 }));
  el.classList.add("seabattle-box");
  growOnFirstTap(root);
  root.addEventListener("focusin", ({ target }) => keepInView(root, target as Element));
  let layout = layoutOf(model.get("state"));
  let unmount = mount(model, root, false);
  const remount = (): void => {
    if (layout === layoutOf(model.get("state"))) return;
    const focused = holdsFocus(el);
    layout = layoutOf(model.get("state"));
    unmount();
    unmount = mount(model, root, focused);
    root.scrollTop = 0;
  };
  model.on("change:state", remount);
  return () => {
    model.off("change:state", remount);
    unmount();
    root.remove();
  };
}

function render({ model: saved, el }: { model: Model; el: HTMLElement }): () => void {
  const [model, stopListening] = withPrivateState(saved);
  const stops = [show(model, el), keepPolling(model), stopListening];
  return () => {
    for (const stop of stops) stop();
  };
}

function initialize({ model }: { model: Model & Managed }): void {
  rememberPrivateStates(model);
  redrawLostViews(model);
  hearAfterSlowLoad(model).catch(console.debug); // Not every host has these parts of ipywidgets.
}

export default { initialize, render };
