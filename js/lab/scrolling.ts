// Holds a game at the top of the page while the notebook settles, until the user does anything.

import type { CodeCell, NotebookPanel } from "./jupyterlab";

export function keepInView(panel: NotebookPanel, cell: CodeCell): void {
  const output = cell.outputArea.node;
  const resizes = new ResizeObserver(() => output.scrollIntoView({ block: "start" }));
  const listening = new AbortController();
  for (const event of ["pointerdown", "keydown", "wheel"]) {
    const letGo = (): void => {
      resizes.disconnect();
      listening.abort();
    };
    document.addEventListener(event, letGo, { capture: true, passive: true, signal: listening.signal });
  }
  // A cell far down is not in the document until the notebook has scrolled to it.
  panel.content.scrollToItem(panel.content.widgets.indexOf(cell), "start").then(() => {
    if (listening.signal.aborted) return;
    resizes.observe(output);
    if (cell.node.parentElement) resizes.observe(cell.node.parentElement);
  }, console.error);
}
