// What a JupyterLite site needs beside index.ts, the extension that opens a notebook on a live game.

import { bringInCorrections } from "./corrections";
import { type App, isNotebook, type NotebookPanel } from "./jupyterlab";
import { offerRestartOnStop } from "./stopping";

const STARTING = "Python is starting in your browser. That can take a minute.";

async function prepare(app: App, panel: NotebookPanel): Promise<void> {
  const kernel = panel.sessionContext.session?.kernel;
  if (!kernel) return;
  // JupyterLite never answers this request. Its kernels end with the page, so no saved widget is alive.
  kernel.requestCommInfo = async () => ({ content: { comms: {} } });
  offerRestartOnStop(app, panel.sessionContext, kernel);

  const notice = { message: STARTING, type: "in-progress", options: { autoClose: 120_000 } };
  const id = await app.commands.execute("apputils:notify", notice);
  await kernel.info;
  await app.commands.execute("apputils:dismiss-notification", { id });
}

async function activate(app: App): Promise<void> {
  const seen = new WeakSet<object>();
  app.shell.currentChanged.connect(() => {
    const panel = app.shell.currentWidget;
    if (!isNotebook(panel) || seen.has(panel)) return;
    seen.add(panel);
    const prepareKernel = () => void prepare(app, panel).catch(console.error);
    panel.sessionContext.kernelChanged.connect(prepareKernel);
    prepareKernel();
  });
  // Awaited, so that JupyterLab opens no notebook until its copy is up to date.
  await bringInCorrections(app).catch(console.error);
}

const plugin = { id: "seabattle-site:start", autoStart: true, activate };

const host = window as { _JUPYTERLAB?: Record<string, object> };
host._JUPYTERLAB ??= {};
host._JUPYTERLAB["seabattle-site"] = {
  init: () => undefined,
  get: async () => () => ({ __esModule: true, default: plugin }),
};
