// Sends commands to the kernel, and notices when it stops answering.

import { inBrowser } from "./state";
import type { Command, Envelope, Reply, Snapshot } from "./wire";

export interface Model {
  get(name: "state"): Snapshot;
  send(message: object): void;
  /** A link's stand-in for the kernel says for itself what is wrong. */
  trouble?(): string;
  on(event: string, listener: (message: Reply) => void): void;
  off(event: string, listener: (message: Reply) => void): void;
}

const PATIENCE_MS = 1500;
const WAITING =
  "The kernel is not answering: it is busy, or it has stopped. If it was restarted, run this cell again (Shift+Enter).";
// Python in a browser has one thread, so even a map that is being worked out holds back every reply.
const BROWSER_PATIENCE_MS = 4000;
const WORKING =
  "Python is still working in this browser. If it was restarted, run this cell again (Shift+Enter).";
const GONE = "The kernel has stopped or restarted. Run this cell again (Shift+Enter) to play.";
const DROPPED = "The connection is back, but your last tap may not have counted. Check it, and tap again.";

export class Channel {
  /** Why commands are not getting through, if they are not. */
  trouble: string | null = null;
  private readonly prefix = Math.random().toString(36).slice(2);
  private readonly unanswered = new Map<string, (reply: Reply) => void>();
  private sent = 0;
  private timer: number | undefined;

  constructor(
    private readonly model: Model,
    private readonly onTrouble: () => void,
  ) {
    model.on("msg:custom", this.receive);
  }

  /**
   * The command carries the tick on show, so of many clicks made on one picture only the first counts.
   * Returns whether it went. One that is lost is refused once the kernel is heard from again.
   */
  send(command: Command & Pick<Envelope, "sure">, onReply: (reply: Reply) => void): boolean {
    const id = `${this.prefix}-${this.sent++}`;
    this.unanswered.set(id, onReply);
    try {
      this.model.send({ ...command, id, tick: this.model.get("state").tick });
    } catch {
      this.report(this.model.trouble?.() ?? GONE);
      return false;
    }
    this.watch();
    return true;
  }

  close(): void {
    window.clearTimeout(this.timer);
    this.model.off("msg:custom", this.receive);
  }

  private watch(): void {
    const [words, patience] = inBrowser(this.model.get("state"))
      ? [WORKING, BROWSER_PATIENCE_MS]
      : [WAITING, PATIENCE_MS];
    this.timer ??= window.setTimeout(() => this.report(this.model.trouble?.() ?? words), patience);
  }

  private readonly receive = (reply: Reply): void => {
    const onReply = this.unanswered.get(reply.id ?? "");
    if (!onReply) return;
    // Replies come in order, so anything older was lost with a dropped connection.
    for (const [id, onLost] of this.unanswered) {
      this.unanswered.delete(id);
      if (id === reply.id) break;
      onLost({ id, refused: DROPPED });
    }
    window.clearTimeout(this.timer);
    this.timer = undefined;
    if (this.unanswered.size) this.watch();
    this.report(null);
    onReply(reply);
  };

  private report(trouble: string | null): void {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.onTrouble();
  }
}
