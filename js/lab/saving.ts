// Saves a notebook without being asked.

import type { NotebookPanel } from "./jupyterlab";
import { widgetIn } from "./widgets";

const PAUSE_MS = 1000;

/** A reload finds a running game through the id in its cell's output, so that has to be on disk. */
export function saveNewWidgets(panel: NotebookPanel): void {
  const save = saver(panel);
  let unsaved = false;
  panel.sessionContext.iopubMessage.connect((_, { content }) => {
    if (widgetIn(content.data)) unsaved = true;
    if (!unsaved || content.execution_state !== "idle") return;
    unsaved = false;
    save();
  });
}

/** On a site, closing the tab or downloading the file must find all the work. */
export function saveEveryChange(panel: NotebookPanel): void {
  const save = saver(panel);
  let timer: number | undefined;
  const saveNow = (): void => {
    window.clearTimeout(timer);
    timer = undefined;
    if (!panel.isDisposed && panel.context.model.dirty) save();
  };
  panel.context.model.contentChanged.connect(() => {
    timer ??= window.setTimeout(saveNow, PAUSE_MS);
  });
  // As a cell starts too, since it may never end.
  panel.sessionContext.iopubMessage.connect((_, { content, parent_header }) => {
    if (content.execution_state && parent_header.msg_type === "execute_request") saveNow();
  });
}

function saver(panel: NotebookPanel): () => void {
  let saving = Promise.resolve();
  let waiting = false;
  const save = async (): Promise<void> => {
    waiting = false;
    if (!panel.isDisposed && panel.context.contentsModel?.writable) await panel.context.save();
  };
  return () => {
    if (waiting) return;
    waiting = true;
    // One at a time: overlapping saves look to JupyterLab like another program's.
    saving = saving.then(save).catch(console.error);
  };
}
