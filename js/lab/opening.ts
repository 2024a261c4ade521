// Brings a shipped notebook's first game to life, running only text that the release shipped.

import { type App, type CodeCell, type CodeCellClass, codeCells, type NotebookPanel } from "./jupyterlab";
import { saveEveryChange, saveNewWidgets } from "./saving";
import { keepInView } from "./scrolling";
import { reconnectWidgets, retireWidgets } from "./widgets";

interface FirstGames {
  /** For each shipped notebook, the text of the cells to run. The game's is last. */
  cells: Record<string, string[]>;
  /** Modules in the notebooks' folder that would be imported in place of real ones. */
  shadows: string[];
  /** Only on a JupyterLite site. */
  onASite?: boolean;
}

/** The notebooks whose kernels may have been running since earlier in this visit. */
const openedBefore = new Set<string>();

export async function open(app: App, panel: NotebookPanel, how: { byItself: boolean }): Promise<void> {
  const [{ cells, shadows, onASite }] = await Promise.all([
    firstGames(app),
    panel.context.ready,
    panel.revealed,
  ]);
  const sources = cells[panel.context.path];
  if (panel.isDisposed) return;
  if (onASite) saveEveryChange(app, panel);
  else if (sources) saveNewWidgets(app, panel);
  const game = sources && cellWith(panel, sources.at(-1));
  if (onASite && !openedBefore.has(panel.context.path))
    retireWidgets(panel, sources?.every((source) => cellWith(panel, source)) ? game : undefined);
  openedBefore.add(panel.context.path);
  if (!sources) return;

  const started = startGame(app, panel, sources, shadows);
  // Someone who opens a lesson wants its beginning, not a game half way down.
  if (game && (how.byItself || game === codeCells(panel)[0])) keepInView(panel, game, started);
  await started;
}

async function startGame(app: App, panel: NotebookPanel, sources: string[], shadows: string[]) {
  await panel.sessionContext.ready;
  const live = await reconnectWidgets(panel);
  const game = cellWith(panel, sources.at(-1));
  if (!live || !game || live.has(game) || !sources.every((source) => cellWith(panel, source))) return;
  if (shadows.length) {
    const message = `The game was not started: "${shadows[0]}" in this folder hides a Python module.`;
    await app.commands.execute("apputils:notify", {
      message,
      type: "warning",
      options: { autoClose: false },
    });
    return;
  }
  for (const source of sources) {
    // Looked up afresh, as the user may have typed while the cell before it ran.
    const cell = cellWith(panel, source);
    if (!cell) return;
    // Unlike the run commands, this leaves the selection alone and cannot land in another tab.
    const reply = await (cell.constructor as unknown as CodeCellClass).execute(cell, panel.sessionContext);
    if (reply?.content.status !== "ok") return;
  }
}

function cellWith(panel: NotebookPanel, source: string | undefined): CodeCell | undefined {
  if (panel.isDisposed) return undefined;
  return codeCells(panel).find((cell) => cell.model.sharedModel.getSource() === source);
}

async function firstGames(app: App): Promise<FirstGames> {
  const { baseUrl, token } = app.serviceManager.serverSettings;
  const headers: HeadersInit = token ? { Authorization: `token ${token}` } : {};
  const response = await fetch(`${baseUrl}seabattle/first-games`, { headers, cache: "no-store" });
  if (!response.ok) throw new Error(`seabattle could not list its first games: ${response.status}`);
  return response.json();
}
