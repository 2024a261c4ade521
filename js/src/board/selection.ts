// Tells the kernel which square was last clicked, or reached by keyboard, on any board of a page.
import type { Page } from "../page";
import type { Snapshot } from "../wire";

/** Quick presses cross many squares, and only the one where the focus rests is reported. */
const REST_MS = 100;
const SELECTING = /^(Arrow.*|Home|End|Page.*|Tab|Enter| )$/;

export function reportSelection(page: Page<Snapshot>): void {
  let timer: number | undefined;
  const report = ({ target }: Event, delay: number): void => {
    const cell = target as Element;
    if (!page.state.selectable || !cell.matches("[role=gridcell]")) return;
    const value = cell.getAttribute("aria-label")?.split(",")[0] ?? null;
    const send = () => page.root.isConnected && page.request({ do: "select", value }, () => {});
    window.clearTimeout(timer);
    if (delay) timer = window.setTimeout(send, delay);
    else send();
  };
  // The board hears a click first, so a move goes to the kernel ahead of the selection.
  page.root.addEventListener("click", (event) => report(event, 0));
  // A key's release comes to the square that it has led to. Focus that a screen moves by itself selects nothing.
  page.root.addEventListener("keyup", (event) => SELECTING.test(event.key) && report(event, REST_MS));
}
