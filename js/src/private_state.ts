// A notebook can be saved with its widgets' state. So a state that holds a link or a student's name comes as
// a message, which is never saved, and the model has only a stand-in that names it.

import type { Model } from "./channel";
import type { Snapshot } from "./wire";

interface Private {
  privateKey?: string;
  state?: Snapshot;
}

const latest = new Map<string, Snapshot>();

function remember(message: object): boolean {
  const { privateKey, state } = message as Private;
  if (privateKey && state) latest.set(privateKey, state);
  return Boolean(privateKey);
}

/** A state may come before the widget has a view to draw it. */
export function rememberPrivateStates(model: Model): void {
  model.on("msg:custom", remember);
}

/** The model as a view should see it, and the function that stops listening. */
export function withPrivateState(model: Model): [Model, () => void] {
  const key = () => (model.get("state") as Private).privateKey ?? "";
  const changes = new Set<Parameters<Model["on"]>[1]>();
  const changed = (): void => {
    for (const listener of [...changes]) if (changes.has(listener)) listener({});
  };
  const receive = (message: object): void => {
    if (remember(message) && key()) changed();
  };
  model.on("change:state", changed);
  model.on("msg:custom", receive);
  const whole: Model = {
    get: () => latest.get(key()) ?? model.get("state"),
    send: (message) => model.send(message),
    on: (event, listener) => (event === "change:state" ? changes.add(listener) : model.on(event, listener)),
    off: (event, listener) =>
      event === "change:state" ? changes.delete(listener) : model.off(event, listener),
  };
  const stop = (): void => {
    model.off("change:state", changed);
    model.off("msg:custom", receive);
  };
  return [whole, stop];
}
