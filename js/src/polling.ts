// Asks the kernel for any state that the page has missed, for as long as another may come.
// Colab delivers nothing that a background thread sends, and any host loses what comes before the page is ready.

import type { Model } from "./channel";

/** The kernel sends this after the state, if the page's was not the latest. */
interface Answer {
  version?: number;
  /** Some work or timer in the kernel may yet change the state. */
  working?: boolean;
}

const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [150, 1000];

/** Returns the function that stops it. */
export function keepPolling(model: Model): () => void {
  const version = () => (model.get("state") as Answer).version;
  let wait = SHORTEST_WAIT_MS;
  let timer: number | undefined;
  /** While a cell runs, polls would pile up in the kernel's queue. */
  let unanswered = false;

  const poll = (): void => {
    if (unanswered) return;
    unanswered = true;
    try {
      model.send({ do: "poll", version: version() });
    } catch {
      // The kernel has gone. The player is told when they next give a command.
    }
  };
  const pollIn = (ms: number): void => {
    window.clearTimeout(timer);
    wait = ms;
    timer = window.setTimeout(poll, ms);
  };
  const pollSoon = (): void => pollIn(SHORTEST_WAIT_MS);
  const receive = (message: object): void => {
    // A reply to a command also ends the wait, in case the poll before it was lost.
    if ("id" in message) {
      unanswered = false;
      pollSoon();
    } else if ("working" in message) {
      unanswered = false;
      // A page with a heartbeat has guests, who may act at any time.
      const more = message.working || model.get("state").heartbeat;
      if (more || (message as Answer).version !== version()) pollIn(Math.min(1.5 * wait, LONGEST_WAIT_MS));
    }
  };

  model.on("change:state", pollSoon);
  model.on("msg:custom", receive);
  poll();
  return () => {
    window.clearTimeout(timer);
    model.off("change:state", pollSoon);
    model.off("msg:custom", receive);
  };
}
