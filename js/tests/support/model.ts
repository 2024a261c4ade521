// Stands in for a widget's model. It keeps what the page sends, and a test says what comes back.
import type { Model } from "../../src/channel";
import type { Envelope, Reply, Snapshot } from "../../src/wire";

export class FakeModel implements Model {
  readonly sent: Envelope[] = [];
  private readonly listeners = new Map<string, Set<(reply: Reply) => void>>();

  constructor(private state: Snapshot) {}

  get(): Snapshot {
    return this.state;
  }

  send(message: object): void {
    this.sent.push(message as Envelope);
  }

  on(event: string, listener: (reply: Reply) => void): void {
    this.listeners.set(event, (this.listeners.get(event) ?? new Set()).add(listener));
  }

  off(event: string, listener: (reply: Reply) => void): void {
    this.listeners.get(event)?.delete(listener);
  }

  publish(state: Snapshot): void {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    this.state = state;
    this.emit("change:state", {});
  }

  emit(event: string, reply: Reply): void {
    for (const listener of [...(this.listeners.get(event) ?? [])]) listener(reply);
  }
}
