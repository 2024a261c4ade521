// Saves a notebook without being asked, and never over a newer file.

import type { App, Contents, Context, NotebookPanel, Version } from "./jupyterlab";
import { widgetIn } from "./widgets";

const PAUSE_MS = 1000;

/** A reload finds a running game through the id in its cell's output, so that has to be on disk. */
export function saveNewWidgets(app: App, panel: NotebookPanel): void {
  const save = saver(app, panel.context);
  let unsaved = false;
  panel.sessionContext.iopubMessage.connect((_, { content, parent_header }) => {
    // Another tab on the same kernel hears these messages too, but does not get the output.
    if (parent_header.session !== panel.sessionContext.session?.kernel?.clientId) return;
    if (widgetIn(content.data)) unsaved = true;
    if (!unsaved || content.execution_state !== "idle") return;
    unsaved = false;
    save();
  });
}

/** On a site, closing the tab or downloading the file must find all the work. */
export function saveEveryChange(app: App, panel: NotebookPanel): void {
  const { context } = panel;
  const save = saver(app, context);
  let timer: number | undefined;
  const saveNow = (): void => {
    window.clearTimeout(timer);
    timer = undefined;
    if (!context.isDisposed && context.model.dirty) save();
  };
  context.model.contentChanged.connect(() => {
    timer ??= window.setTimeout(saveNow, PAUSE_MS);
  });
  // As a cell starts too, since it may never end.
  panel.sessionContext.iopubMessage.connect((_, { content, parent_header }) => {
    if (content.execution_state && parent_header.msg_type === "execute_request") saveNow();
  });
}

/** Two views of one notebook share its context, and so its saver. */
const savers = new WeakMap<Context, () => void>();

/**
 * Returns a function that asks for a save. JupyterLab's autosave and Ctrl+S join the same queue, because a
 * save that overlaps another takes it for another program's, and asks whether to overwrite it.
 */
function saver(app: App, context: Context): () => void {
  const known = savers.get(context);
  if (known) return known;

  const saveInPlace = context.save.bind(context);
  const saveCopy = copier(app, context);
  let queue: Promise<unknown> = Promise.resolve();
  let waiting = false;
  const saveSafely = async (): Promise<void> => {
    waiting = false;
    if (context.isDisposed) return;
    // If the file cannot be reached, JupyterLab's own save says why.
    const stored = await versionOf(app.serviceManager.contents, context.path).catch(() => null);
    await (stored && !isSame(stored, context.contentsModel) ? saveCopy() : saveInPlace());
  };
  context.save = () => {
    waiting = true;
    const saved = queue.then(() => whileOtherTabsWait(context.path, saveSafely));
    queue = saved.catch(console.error);
    return saved;
  };
  const ask = (): void => {
    if (!waiting && context.contentsModel?.writable) void context.save();
  };
  savers.set(context, ask);
  return ask;
}

/** Returns a function that saves this tab's notebook beside the newer file, and says so the first time. */
function copier(app: App, context: Context): () => Promise<void> {
  const { contents } = app.serviceManager;
  let copy: Version | null = null;
  return async () => {
    const content = context.model.toJSON();
    // The copy may have been opened and edited in its turn.
    const reusable = copy && isSame(copy, await versionOf(contents, copy.path)) ? copy.path : null;
    const path = reusable ?? (await unusedPath(contents, context.path));
    await contents.save(path, { type: "notebook", format: "json", content });
    copy = await versionOf(contents, path);
    if (reusable) return;
    const open = { label: "Open the copy", commandId: "docmanager:open", args: { path } };
    await app.commands.execute("apputils:notify", {
      // JupyterLab cuts a message at 140 characters, so the button stands for the copy's full name.
      message:
        "This notebook was changed in another tab or program. To keep both, this tab now saves to a copy beside it.",
      type: "warning",
      options: { autoClose: false, actions: [open] },
    });
  };
}

async function unusedPath(contents: Contents, original: string): Promise<string> {
  for (let number = 1; ; number++) {
    const path = original.replace(/(\.ipynb)?$/, ` (copy${number > 1 ? ` ${number}` : ""}).ipynb`);
    if (!(await versionOf(contents, path))) return path;
  }
}

/** Returns null if there is no such file. */
async function versionOf(contents: Contents, path: string): Promise<Version | null> {
  try {
    return await contents.get(path, { content: false, hash: true });
  } catch (error) {
    if ((error as { response?: Response }).response?.status === 404) return null;
    throw error;
  }
}

/** A server gives each version of a file a hash. A site gives only the time. */
function isSame(one: Version, other: Version | null): boolean {
  return one.hash && other?.hash ? one.hash === other.hash : one.last_modified === other?.last_modified;
}

/** A browser has no locks for a page that came by plain http from another computer. */
async function whileOtherTabsWait(path: string, work: () => Promise<void>): Promise<void> {
  await (navigator.locks ? navigator.locks.request(`seabattle:${path}`, work) : work());
}
