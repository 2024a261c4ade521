// The card that says how a game ended.
import { type Component, group, when } from "../component";
import { holdsFocus, html, set, show } from "../dom";
import type { Page } from "../page";
import type { GameSnapshot } from "../wire";
import { playerName } from "./actions";
import { text } from "./controls";

export function endingCard(page: Page<GameSnapshot>, below: Component[]): Component {
  const ending = () => page.state.match.ending;
  const element = html("div", "sb-ending");
  const parts = [
    text(html("strong"), () => ending()?.title),
    text(html("p"), () => ending()?.reason),
    text(html("p", "sb-earned"), () => ending()?.points),
    when(
      () => ending()?.needsName && page.state.match.host,
      group(html("div", "sb-field"), [
        html("span", {}, "Put your name to these points:"),
        playerName(page, "Save name"),
      ]),
    ),
    ...below,
  ];
  const card = group(element, parts);
  return {
    element,
    draw() {
      const justEnded = element.hidden && ending();
      show(element, ending());
      if (!ending()) return;
      set(element, { "data-result": ending()?.result ?? null });
      card.draw();
      // Once the rest is drawn, and only for someone who is playing here.
      if (justEnded && holdsFocus(page.widget))
        requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
    },
  };
}
