// The JupyterLab extension that `seabattle lab` loads: a shipped notebook opens on a live game.

import { type App, isNotebook } from "./jupyterlab";
import { open } from "./opening";

async function start(app: App): Promise<void> {
  const [layout] = await Promise.all([app.shell.restored, app.restored]);
  // The boards need the width. A workspace that the user has arranged is left as it is.
  if (layout.fresh) app.shell.collapseLeft();

  // A notebook in a background tab waits until it is shown.
  const seen = new WeakSet<object>();
  let touched = false;
  for (const event of ["pointerdown", "keydown"]) {
    document.addEventListener(event, () => (touched = true), { capture: true, once: true });
  }
  const openCurrent = (): void => {
    const panel = app.shell.currentWidget;
    if (!isNotebook(panel) || seen.has(panel)) return;
    seen.add(panel);
    open(app, panel, { byItself: !touched }).catch(console.error);
  };
  app.shell.currentChanged.connect(openCurrent);
  openCurrent();
}

const plugin = {
  id: "seabattle-lab:live-games",
  autoStart: true,
  // Not awaited: JupyterLab finishes restoring only after every plugin has been activated.
  activate: (app: App) => void start(app).catch(console.error),
};

// JupyterLab loads a prebuilt extension as a module federation container. This one shares no modules.
const host = window as { _JUPYTERLAB?: Record<string, object> };
host._JUPYTERLAB ??= {};
host._JUPYTERLAB["seabattle-lab"] = {
  init: () => undefined,
  get: async () => () => ({ __esModule: true, default: plugin }),
};
