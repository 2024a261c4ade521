// What every screen sits in: the root element, the status line, and the loop from state to picture.

import { holdPress } from "./board/board";
import { Channel, type Model } from "./channel";
import { activeElement, holdsFocus, html, set, write } from "./dom";
import { problems } from "./panels/problems";
import { QuestionBar } from "./panels/question";
import type { Command, Reply, Snapshot } from "./wire";

export interface Screen {
  draw(): void;
  /** Takes the focus when the control that had it has gone. */
  focus(): void;
  /** Words to show in place of the state's own. */
  status?(): string | undefined;
  /** The pictures to show, one after another, on the way from one state to the next. */
  between?(before: Snapshot, after: Snapshot): Snapshot[];
}

const INTERLUDE_MS = 650;
const HEARTBEAT_MS = 5000;
/** A link has come or gone, or ipywidgets has lost the kernel. A greeting then shows whether anyone is there. */
const CONNECTION_EVENTS = ["connection", "comm_live_update"];

export class Page<S extends Snapshot> {
  readonly root = html("div", "sb-page");
  readonly status = html("p", { class: "sb-status", role: "status" });
  readonly problems = problems(this);
  readonly question = new QuestionBar(() => this.draw());
  /** The squares that the last refusal was about. */
  faults: number[] = [];
  private readonly channel: Channel;
  private aside: { text: string; tone: string } | null = null;
  private screen: Screen | undefined;
  private tick = -1;
  private latest: S;
  private interlude: S[] = [];
  private timer: number | undefined;

  constructor(
    private readonly model: Model,
    readonly widget: HTMLElement,
  ) {
    this.latest = model.get("state") as S;
    this.channel = new Channel(model, this.draw);
    set(this.root, { "data-game": this.latest.game });
  }

  get state(): S {
    return this.interlude[0] ?? this.latest;
  }

  /** Whether the kernel has stopped answering. */
  get stalled(): boolean {
    return this.channel.trouble !== null;
  }

  get playingBack(): boolean {
    return this.interlude.length > 0;
  }

  /** Shows the screen, and returns the function that takes it down again. */
  mount(screen: Screen): () => void {
    this.screen = screen;
    this.widget.append(this.root);
    this.draw();
    this.widget.addEventListener("keydown", this.onKey);
    this.model.on("change:state", this.receive);
    for (const event of CONNECTION_EVENTS) this.model.on(event, this.hello);
    this.hello();
    // Only this tells the kernel that the host of a friend's game is still there.
    const heartbeat = window.setInterval(() => {
      if (this.root.isConnected && this.latest.heartbeat) this.hello();
    }, HEARTBEAT_MS);
    return () => {
      window.clearInterval(heartbeat);
      this.widget.removeEventListener("keydown", this.onKey);
      for (const event of CONNECTION_EVENTS) this.model.off(event, this.hello);
      this.model.off("change:state", this.receive);
      window.clearTimeout(this.timer);
      this.channel.close();
      this.root.remove();
    };
  }

  /** If the kernel asks a question first, `onReply` hears only what follows a yes. */
  send(command: Command, onReply?: (reply: Reply) => void, sure = false): void {
    if (this.playingBack) this.play([]);
    if (this.aside || this.question.text) this.say(null);
    const release = holdPress();
    const went = this.channel.send({ ...command, sure }, (reply) => {
      release();
      if (reply.ask) return this.question.ask(reply.ask, () => this.send(command, onReply, true));
      onReply?.(reply);
      if (reply.refused) {
        const faults = (reply.squares ?? []).map(([row, column]) => row * this.state.cols + column);
        this.say(reply.refused, "warning", faults);
        offerFullKeyboard(this.root);
      }
    });
    if (!went) release();
  }

  /** A command that only asks for something, and so leaves the status line and any question alone. */
  request(command: Command, onReply: (reply: Reply) => void): void {
    this.channel.send(command, onReply);
  }

  /** Puts a word of this view's own in the status line, until the next command or move. */
  say(text: string | null, tone = "plain", faults: number[] = []): void {
    this.aside = text === null ? null : { text, tone };
    this.faults = faults;
    this.question.dismiss();
    this.draw();
  }

  /** When the status line says to run the cell again, Shift+Enter must reach the notebook. */
  private readonly onKey = (event: KeyboardEvent): void => {
    const runsCell = event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey);
    if (runsCell && this.stalled) {
      if (event.shiftKey) runInPlace(event);
      return;
    }
    if (runsCell) this.hello(); // The kernel may have restarted unnoticed.
    keepFromNotebook(event);
  };

  private readonly hello = (): void => void this.channel.send({ do: "hello" }, () => {});

  private readonly receive = (): void => {
    if (layoutOf(this.model.get("state")) !== layoutOf(this.latest)) return; // A new page takes over.
    const before = this.latest;
    this.latest = this.model.get("state") as S;
    const moved = before.tick !== this.latest.tick;
    if (before.phase !== this.latest.phase || (moved && this.question.aboutMove)) this.question.dismiss();
    if (!moved) this.draw();
    else this.play((this.screen?.between?.(before, this.latest) ?? []) as S[]);
  };

  private play(pictures: S[]): void {
    window.clearTimeout(this.timer);
    this.interlude = pictures;
    if (pictures.length) this.timer = window.setTimeout(() => this.play(pictures.slice(1)), INTERLUDE_MS);
    this.draw();
  }

  readonly draw = (): void => {
    const { tick, status } = this.state;
    if (tick !== this.tick) [this.tick, this.aside, this.faults] = [tick, null, []];
    const focused = holdsFocus(this.root);
    const trouble = this.channel.trouble;
    write(
      this.status,
      trouble ?? this.question.text ?? this.aside?.text ?? this.screen?.status?.() ?? status,
    );
    this.root.classList.toggle("sb-warned", trouble !== null || this.aside?.tone === "warning");
    this.root.classList.toggle("sb-stalled", trouble !== null);
    this.screen?.draw();
    // Focus that fell back to the notebook would turn the next keys into its shortcuts.
    if (focused && (!holdsFocus(this.root) || activeElement(this.root)?.closest("[hidden]"))) {
      this.screen?.focus();
    }
  };
}

/** A page is built for one place, one screen and one size of board. */
export function layoutOf({ game, rows, cols, back, menu }: Snapshot): string {
  return `${game} ${rows} ${cols} ${back} ${menu?.here}`;
}

/** A refusal may ask for a sign such as % or /, which a phone's number pad lacks. */
function offerFullKeyboard(root: HTMLElement): void {
  for (const box of root.querySelectorAll("[inputmode]")) box.removeAttribute("inputmode");
}

function keepFromNotebook(event: KeyboardEvent): void {
  const chord = event.ctrlKey || event.metaKey || event.altKey;
  if (event.key === "Tab" || /^F\d+$/.test(event.key) || (chord && event.key !== "Enter")) return;
  event.stopPropagation();
  const target = event.target as Element;
  const presses = (event.key === "Enter" || event.key === " ") && target.matches("button, summary, a");
  if (!presses && !target.matches("input, textarea, select, pre, .sb-scrolls")) event.preventDefault();
}

/** Shift+Enter would scroll on to the next cell, and leave the new board out of sight. Ctrl+Enter stays. */
function runInPlace(event: KeyboardEvent): void {
  const keys = { key: "Enter", keyCode: 13, ctrlKey: true, bubbles: true, cancelable: true };
  const taken = event.target?.dispatchEvent(new KeyboardEvent("keydown", keys)) === false;
  if (!taken) return;
  event.preventDefault();
  event.stopPropagation();
}
