// A websocket that stands in for a widget's model, on a guest's page. It replaces a socket that falls silent.
import type { Model } from "./channel";
import type { Reply, Snapshot } from "./wire";

const RETRY_MS = 1000;
/** A phone that sleeps or changes network is not told that its socket is dead, so a quiet one is pinged. */
const [QUIET_MS, ANSWER_MS] = [4000, 8000];
const LOST =
  "The connection is lost, so taps will not count. This page keeps trying. If it lasts, tell whoever gave you the link.";
const FAREWELLS: Record<number, string> = {
  4001: "This link has been closed. Ask for a new one.",
  4002: "This is now open somewhere else. Reload this page to use it here.",
};

export class SocketModel implements Model {
  private socket: WebSocket;
  private state: Snapshot | undefined;
  private farewell: string | undefined;
  private timer: number | undefined;
  private readonly listeners = new Map<string, Set<(reply: Reply) => void>>();

  constructor(
    private readonly address: string,
    private readonly onFirstState: () => void,
  ) {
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

  private connect(): WebSocket {
    const socket = new WebSocket(this.address);
    socket.onopen = () => this.emit("connection");
    socket.onmessage = ({ data }) => {
      this.after(QUIET_MS, this.ping);
      if (data !== "pong") this.receive(JSON.parse(data));
    };
    socket.onclose = ({ code }) => this.abandon(code);
    this.after(ANSWER_MS, this.abandon);
    return socket;
  }

  private receive({ state, reply }: { state?: Snapshot; reply?: Reply }): void {
    const first = !this.state;
    this.state = state ?? this.state;
    if (!state) this.emit("msg:custom", reply);
    else if (first) this.onFirstState();
    else this.emit("change:state");
  }

  private readonly ping = (): void => {
    this.socket.send("ping");
    this.after(ANSWER_MS, this.abandon);
  };

  /** It does not wait for the socket to close, which can take minutes when the other end is out of reach. */
  private readonly abandon = (code = 0): void => {
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.farewell = FAREWELLS[code];
    this.after(RETRY_MS, () => {
      if (!this.farewell) this.socket = this.connect();
    });
    this.emit("connection");
  };

  /** There is always one next thing to do: ping, give up or connect. */
  private after(ms: number, action: () => void): void {
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => action(), ms);
  }
}
