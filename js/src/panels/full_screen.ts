// The button that gives a game the whole screen.
import { type Component, when } from "../component";
import { button, set, svg } from "../dom";

export function fullScreenButton(root: HTMLElement): Component {
  const toggle = () =>
    void (root.matches(":fullscreen") ? document.exitFullscreen() : root.requestFullscreen());
  const element = button("", toggle, "sb-quiet sb-full-screen");
  set(element, { "aria-label": "Full screen", title: "Full screen" });
  element.append(
    svg(
      "svg",
      { viewBox: "0 0 16 16", "aria-hidden": true },
      svg("path", { d: "M1 6V1H6M10 1H15V6M15 10V15H10M6 15H1V10" }),
    ),
  );
  return when(() => document.fullscreenEnabled, element);
}
