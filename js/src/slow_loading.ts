// JupyterLab and anywidget each give a widget two seconds to load. This mends what they leave of a slower one.

interface List<T> {
  length: number;
  get(index: number): T;
}

interface Output {
  data: Record<string, unknown>;
  setData(options: object): void;
}

/** ipywidgets' own model, which anywidget extends and keeps behind a proxy. */
interface WidgetModel {
  comm: { on_msg(handler: (message: object) => unknown): void };
  _handle_comm_msg(message: object): Promise<void>;
}

export interface Managed {
  get(name: "_id"): string;
  widget_manager?: {
    get_model(id: string): Promise<WidgetModel>;
    /** Only JupyterLab has a notebook here. */
    context?: { model?: { cells?: List<{ outputs?: List<Output> }> } };
  };
}

const WIDGET = "application/vnd.jupyter.widget-view+json";
const AFTER_LAST_LOOK_MS = 200;

function items<T>(list: List<T> | undefined): T[] {
  return list ? Array.from({ length: list.length }, (_, index) => list.get(index)) : [];
}

/**
 * Once its time is up, anywidget still draws the widget, but its handler rejects every message from the kernel.
 * An empty message shows whether that has happened, and then the handler that anywidget overrides takes over.
 */
export async function hearAfterSlowLoad(proxy: Managed): Promise<void> {
  const model = await proxy.widget_manager?.get_model(proxy.get("_id"));
  await model?._handle_comm_msg({ content: { data: {} } }).catch(() => {
    const base: WidgetModel = Object.getPrototypeOf(Object.getPrototypeOf(model));
    model.comm.on_msg(base._handle_comm_msg.bind(model));
  });
}

/** After a reload, a model that came in the last tenth of a second of the wait is "not found" for good. */
export function redrawLostViews({ widget_manager }: Managed): void {
  window.setTimeout(() => {
    const shown = [...document.querySelectorAll(".jp-OutputArea-output.jupyter-widgets")];
    if (!shown.some(({ textContent }) => textContent?.endsWith("model not found"))) return;
    for (const { outputs } of items(widget_manager?.context?.model?.cells))
      for (const output of items(outputs)) if (WIDGET in output.data) output.setData({});
  }, AFTER_LAST_LOOK_MS);
}
