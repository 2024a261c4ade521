// A guest's page: the same bundle, on a websocket that stands in for a widget's model.
import type { Model } from "./channel";
import type widget from "./index";
import type { Reply, Snapshot } from "./wire";

const RETRY_MS = 1000;
const LOST = "The connection is lost. This page keeps trying. If it lasts, tell whoever gave you the link.";
const FAREWELLS: Record<number, string> = {
  4001: "This link has been closed. Ask for a new one.",
  4002: "This is now open somewhere else. Reload this page to use it here.",
};

/** A room knows a student by this, so that a reload or a new tab needs no name. */
function browserSecret(): string {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    localStorage[location.pathname] ??= fresh;
    return localStorage[location.pathname];
  } catch {
    return fresh; // The browser allows this site no storage.
  }
}

const secret = browserSecret();

class SocketModel implements Model {
  private socket: WebSocket;
  private state: Snapshot | undefined;
  private farewell: string | undefined;
  private readonly listeners = new Map<string, Set<(reply: Reply) => void>>();

  constructor(private readonly onFirstState: () => void) {
    this.socket = this.connect();
  }

  get(): Snapshot {
    return this.state as Snapshot;
  }

  send(message: object): void {
    if (this.socket.readyState !== WebSocket.OPEN) throw new Error("Not connected");
    this.socket.send(JSON.stringify(message));
  }

  trouble(): string {
    return this.farewell ?? LOST;
  }

  on(event: string, listener: (reply: Reply) => void): void {
    this.listeners.set(event, (this.listeners.get(event) ?? new Set()).add(listener));
  }

  off(event: string, listener: (reply: Reply) => void): void {
    this.listeners.get(event)?.delete(listener);
  }

  private emit(event: string, reply: Reply = {}): void {
    for (const listener of [...(this.listeners.get(event) ?? [])]) listener(reply);
  }

  private readonly reconnect = (): void => {
    this.socket = this.connect();
  };

  private connect(): WebSocket {
    const socket = new WebSocket(
      new URL(`socket?browser=${secret}`, location.href).href.replace(/^http/, "ws"),
    );
    socket.onopen = () => this.emit("connection");
    socket.onmessage = ({ data }) => {
      const { state, reply } = JSON.parse(data) as { state?: Snapshot; reply?: Reply };
      const first = !this.state;
      this.state = state ?? this.state;
      if (!state) this.emit("msg:custom", reply);
      else if (first) this.onFirstState();
      else this.emit("change:state");
    };
    socket.onclose = ({ code }) => {
      this.farewell = FAREWELLS[code];
      this.emit("connection");
      if (!this.farewell) window.setTimeout(this.reconnect, RETRY_MS);
    };
    return socket;
  }
}

const bundle = new URL("seabattle.js", import.meta.url).href;
const { render } = (await import(bundle)).default as typeof widget;
const el = document.querySelector("main") ?? document.body;
const model: Model = new SocketModel(() => {
  el.replaceChildren();
  render({ model, el });
});
