// Pyodide turns Python's None into undefined, where every other kernel, and so every type here, has null.

import type { Model } from "./channel";
import type { Reply } from "./wire";

type Listener = (reply: Reply) => void;

/** The same model, with null in place of each undefined in its state and its replies. */
export function withNulls(model: Model): Model {
  // Each is mended once, so the state stays the same object until the kernel sends another.
  const mended = new WeakMap<object, object>();
  const mend = <T extends object>(sent: T): T => {
    if (!mended.has(sent)) mended.set(sent, JSON.parse(JSON.stringify(sent, (_, value) => value ?? null)));
    return mended.get(sent) as T;
  };
  const relays = new WeakMap<Listener, Listener>();
  return {
    get: (name) => mend(model.get(name)),
    send: (message) => model.send(message),
    on(event, listener) {
      if (event === "msg:custom") relays.set(listener, (reply) => listener(mend(reply)));
      model.on(event, relays.get(listener) ?? listener);
    },
    off: (event, listener) => model.off(event, relays.get(listener) ?? listener),
  };
}
