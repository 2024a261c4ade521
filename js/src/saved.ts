// A saved replay: the same bundle, on a model that has every snapshot in advance and needs no kernel.
import { nameOf } from "./board/squares";
import type { Model } from "./channel";
import { ready } from "./state";
import type { Command, FindShot, ReplaySnapshot, Reply, Sea } from "./wire";

/** As `ReplayScreen.saved_page` packs it. */
interface Packed {
  bundle: string;
  styles: string;
  /** Each distinct value once. An object has, in place of each field's value, its index here. */
  values: unknown[];
  /** The index of the snapshot for each "seat step both". */
  snapshots: Record<string, number>;
  choices: { seat: number; step: number; both: boolean; heatmap: boolean };
}

class SavedModel implements Model {
  private state: ReplaySnapshot;
  private readonly listeners = new Map<string, Set<(reply: Reply) => void>>();

  constructor(private readonly packed: Packed) {
    this.state = this.snapshot(packed.choices.step);
  }

  get(): ReplaySnapshot {
    return this.state;
  }

  send(command: Command & { id: string }): void {
    const refused = this.carryOut(command);
    this.state = this.snapshot(this.packed.choices.step);
    queueMicrotask(() => {
      this.emit("change:state", {});
      this.emit("msg:custom", { id: command.id, refused });
    });
  }

  on(event: string, listener: (reply: Reply) => void): void {
    this.listeners.set(event, (this.listeners.get(event) ?? new Set()).add(listener));
  }

  off(event: string, listener: (reply: Reply) => void): void {
    this.listeners.get(event)?.delete(listener);
  }

  private emit(event: string, reply: Reply): void {
    for (const listener of [...(this.listeners.get(event) ?? [])]) listener(reply);
  }

  /** Returns the reason, if the command is refused. */
  private carryOut(command: Command): string | null {
    const { choices } = this.packed;
    if (command.do === "find") return this.find(command);
    if (command.do === "go") choices.step = command.value;
    if (command.do === "by")
      choices.step = Math.min(Math.max(choices.step + command.value, 0), this.state.steps);
    if (command.do === "side") choices.seat = command.value;
    if (command.do === "both") choices.both = command.value;
    if (command.do === "heatmap") choices.heatmap = Boolean(command.value);
    return null;
  }

  /** Goes to the shot on a square or, asked again, to the one before. */
  private find({ sea, square }: FindShot): string | null {
    const { step, steps, names, seat } = this.state;
    const aimed = (each: number) => this.snapshot(each)[sea].aims.map((aim) => nameOf(aim, this.state));
    const found = [...Array(steps).keys()].filter((each) => aimed(each).includes(square));
    const wanted = found.filter((each) => each < step).pop() ?? found.pop();
    if (wanted === undefined) return `${names[sea === "enemy" ? seat : 1 - seat]} never fired at ${square}.`;
    this.packed.choices.step = wanted;
    return null;
  }

  private snapshot(step: number): ReplaySnapshot {
    const { seat, both, heatmap } = this.packed.choices;
    const shown = this.value(this.packed.snapshots[`${seat} ${step} ${Number(both)}`] ?? 0) as ReplaySnapshot;
    const drawn = (sea: Sea): Sea => {
      const heat = heatmap ? ready(sea.heat) : null;
      return { ...sea, heat: heat && { ...heat, countable: false } };
    };
    return {
      ...shown,
      tick: 2 * step + seat,
      saved: true,
      heatmap: heatmap ? shown.heatmap : null,
      heatmaps: [],
      own: drawn(shown.own),
      enemy: drawn(shown.enemy),
    };
  }

  private value(index: number): unknown {
    const value = this.packed.values[index];
    if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, this.value(field)]));
  }
}

const bytes = Uint8Array.from(atob(document.querySelector("#replay")?.textContent ?? ""), (each) =>
  each.charCodeAt(0),
);
const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const packed: Packed = await new Response(unzipped).json();
const bundle = URL.createObjectURL(new Blob([packed.bundle], { type: "text/javascript" }));
const { show } = (await import(bundle)) as typeof import("./index");
document.head.appendChild(document.createElement("style")).textContent = packed.styles;
const el = document.querySelector("main") ?? document.body;
el.replaceChildren();
show(new SavedModel(packed), el);
