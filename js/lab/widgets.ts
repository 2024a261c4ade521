// Sorts the widgets in a saved notebook into those that the kernel still has and those that are gone.

import { type Bundle, type CodeCell, codeCells, type NotebookPanel, type Output } from "./jupyterlab";

const VIEW = "application/vnd.jupyter.widget-view+json";
const STARTING = "The game is starting. It will appear here when Python is ready.";

export function widgetIn(data: Bundle | undefined): string | undefined {
  return (data?.[VIEW] as { model_id?: string } | undefined)?.model_id;
}

/** Returns the cells that are live or about to be, or null if there is no kernel to ask. */
export async function reconnectWidgets(panel: NotebookPanel): Promise<Set<CodeCell> | null> {
  const kernel = panel.sessionContext.session?.kernel;
  if (!kernel) return null;
  await kernel.info;
  // Listed before asking, so that a widget made in the meantime is not taken for a dead one.
  const saved = new Set(
    codeCells(panel).flatMap((cell) => outputsOf(cell).map(({ data }) => widgetIn(data))),
  );
  const { comms = {} } = (await kernel.requestCommInfo({ target_name: "jupyter.widget" })).content;
  if (panel.isDisposed) return null;

  const live = new Set<CodeCell>();
  const hasSavedState = Boolean(panel.context.model.getMetadata("widgets"));
  for (const cell of codeCells(panel)) {
    for (const output of outputsOf(cell)) {
      const id = widgetIn(output.data);
      if (!id) continue;
      if (id in comms || !saved.has(id)) {
        live.add(cell);
      } else if (!hasSavedState) {
        showStill(output);
      }
    }
  }
  // Only this kernel can have written a live widget's id, and JupyterLab draws no untrusted widget.
  for (const cell of live) cell.model.trusted = true;
  return live;
}

/** A site's Python ends with the page, so its saved widgets are gone. `restarting` is the cell about to run. */
export function retireWidgets(panel: NotebookPanel, restarting: CodeCell | undefined): void {
  if (panel.context.model.getMetadata("widgets")) return;
  for (const cell of codeCells(panel)) {
    for (const output of outputsOf(cell).filter(({ data }) => widgetIn(data))) {
      if (cell === restarting) output.setData({ data: { "text/plain": STARTING } });
      else showStill(output);
    }
  }
}

/** That leaves a widget's still picture, in place of "Error displaying widget". */
function showStill(output: Output): void {
  const { [VIEW]: _, ...still } = output.data;
  output.setData({ data: still });
}

function outputsOf({ model: { outputs } }: CodeCell) {
  return Array.from({ length: outputs.length }, (_, index) => outputs.get(index));
}
