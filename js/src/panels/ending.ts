// The card that says how a game ended.
import { type Component, group } from "../component";
import { html, set, show } from "../dom";
import type { Page } from "../page";
import type { GameSnapshot } from "../wire";
import { text } from "./controls";

export function endingCard(page: Page<GameSnapshot>): Component {
  const ending = () => page.state.match.ending;
  const element = html("div", "sb-ending");
  const parts = [
    text(html("strong"), () => ending()?.title),
    text(html("p"), () => ending()?.reason),
    text(html("p", "sb-earned"), () => ending()?.points),
  ];
  return group(element, parts, () => {
    show(element, ending());
    set(element, { "data-result": ending()?.result ?? null });
  });
}
