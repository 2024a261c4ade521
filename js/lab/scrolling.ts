// Holds a game at the top of the page while the notebook settles, unless the user does anything.

import type { CodeCell, NotebookPanel } from "./jupyterlab";

const CHECK_MS = 200;
const SETTLE_MS = 5000;

export function keepInView(panel: NotebookPanel, cell: CodeCell, until: Promise<unknown>): void {
  const output = cell.outputArea.node;
  // Polled, as JupyterLab moves the page without a signal when it swaps estimated heights for real ones.
  const timer = window.setInterval(() => {
    if (!panel.isVisible) return;
    if (output.offsetParent) output.scrollIntoView({ block: "start" });
    // A cell that is far from view is not in the document.
    else panel.content.scrollToItem(panel.content.widgets.indexOf(cell), "start").catch(() => undefined);
  }, CHECK_MS);

  const listening = new AbortController();
  const letGo = (): void => {
    window.clearInterval(timer);
    listening.abort();
  };
  for (const event of ["pointerdown", "keydown", "wheel"]) {
    document.addEventListener(event, letGo, { capture: true, passive: true, signal: listening.signal });
  }
  const letGoSoon = () => window.setTimeout(letGo, SETTLE_MS);
  until.then(letGoSoon, letGoSoon);
}
