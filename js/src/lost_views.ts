// Mends a race in JupyterLab's widget manager. After a reload it waits two seconds for a model, and does not
// look again at the end. A model that came in the last tenth of a second is then "not found" for good.

interface List<T> {
  length: number;
  get(index: number): T;
}

interface Output {
  data: Record<string, unknown>;
  setData(options: object): void;
}

/** Other hosts have no notebook here, and no such race. */
export interface Managed {
  widget_manager?: { context?: { model?: { cells?: List<{ outputs?: List<Output> }> } } };
}

const WIDGET = "application/vnd.jupyter.widget-view+json";
const AFTER_LAST_LOOK_MS = 200;

function items<T>(list: List<T> | undefined): T[] {
  return list ? Array.from({ length: list.length }, (_, index) => list.get(index)) : [];
}

export function redrawLostViews({ widget_manager }: Managed): void {
  window.setTimeout(() => {
    const shown = [...document.querySelectorAll(".jp-OutputArea-output.jupyter-widgets")];
    if (!shown.some(({ textContent }) => textContent?.endsWith("model not found"))) return;
    for (const { outputs } of items(widget_manager?.context?.model?.cells))
      for (const output of items(outputs)) if (WIDGET in output.data) output.setData({});
  }, AFTER_LAST_LOOK_MS);
}
