// A reload finds a running game through the id in its cell's output, so that has to be on disk.

import type { NotebookPanel } from "./jupyterlab";
import { widgetIn } from "./widgets";

export function saveNewWidgets(panel: NotebookPanel): void {
  let unsaved = false;
  let saving = Promise.resolve();
  const save = async (): Promise<void> => {
    if (!panel.isDisposed && panel.context.contentsModel?.writable) await panel.context.save();
  };
  panel.sessionContext.iopubMessage.connect((_, { content }) => {
    if (widgetIn(content.data)) unsaved = true;
    if (!unsaved || content.execution_state !== "idle") return;
    unsaved = false;
    // One at a time: overlapping saves look to JupyterLab like another program's.
    saving = saving.then(save).catch(console.error);
  });
}
