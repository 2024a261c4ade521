// The button that gives a game the whole screen.
import { type Component, when } from "../component";
import { button, set, svg } from "../dom";

const PHONE_PX = 500;
const WIDEST_MARGINS_PX = 40;

/** Whether a notebook's own bars and margins take a good part of a phone's width. */
function isSqueezed(root: HTMLElement): boolean {
  return "showPopover" in root && innerWidth < PHONE_PX && root.offsetWidth < innerWidth - WIDEST_MARGINS_PX;
}

/** An iPhone has no full screen for a page, so on a phone the game is laid over the window. */
function coverWindow(root: HTMLElement, cover: boolean): void {
  root.popover = cover ? "manual" : null;
  if (cover) root.showPopover();
}

/** On a phone the first tap gives the game the window. Once it is put back, it stays put. */
export function growOnFirstTap(root: HTMLElement): void {
  root.addEventListener("click", () => isSqueezed(root) && coverWindow(root, true), { once: true });
}

export function fullScreenButton(root: HTMLElement): Component {
  const toggle = (): void => {
    if (root.popover || isSqueezed(root)) coverWindow(root, !root.popover);
    else void (root.matches(":fullscreen") ? document.exitFullscreen() : root.requestFullscreen());
  };
  const element = button("", toggle, "sb-quiet sb-full-screen");
  set(element, { "aria-label": "Full screen", title: "Full screen" });
  element.append(
    svg(
      "svg",
      { viewBox: "0 0 16 16", "aria-hidden": true },
      svg("path", { d: "M1 6V1H6M10 1H15V6M15 10V15H10M6 15H1V10" }),
      svg("path", { d: "M2 2L14 14M14 2L2 14" }),
    ),
  );
  return when(() => document.fullscreenEnabled || root.popover || isSqueezed(root), element);
}
