// A board with its title and tally, its heatmap, and the key under it.

import { Board, type Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { marks, type Piece } from "../board/pieces";
import { nameOf } from "../board/squares";
import { labelTag, type Shading } from "../board/tiles";
import { type Component, drawAll, nodeOf } from "../component";
import { button, html, set, show, write } from "../dom";
import { isPending, type Size } from "../state";
import type { Heat, Sea } from "../wire";
import type { CountRequest } from "./counts";
import { HeatKey, readout, shadingOf } from "./heat_key";

/** What to show while a square is pointed at. */
export interface Detail {
  text: string;
  pieces: Piece[];
  /** Words of the text that stand for a colour on the board. */
  colours?: Map<string, string>;
}

export interface SeaScene extends Scene {
  detail?(square: number): Detail | null;
}

interface Source {
  sea(): Pick<Sea, "tally" | "heat"> & Partial<Pick<Sea, "labels" | "selected">>;
  scene(): SeaScene;
  input: BoardInput;
  /** Whether the player is working on another board, so that this one carries no numbers. */
  quiet?(): boolean;
  count?: CountRequest;
  /** Beside the title. */
  extras?: Component[];
}

const REST_MS = 80;
const QUIET_NOTE = "Point at a square for its number.";
const COUNTING_NOTE =
  "Point at a square, or press and hold it. Each line is one way for a ship to lie there.";

export class SeaPanel implements Component {
  readonly element: HTMLElement;
  readonly board: Board;
  private readonly tally = html("span", "sb-tally");
  private readonly heading = html("span", "sb-heading");
  private counted: Detail | null = null;
  private resting: number | undefined;
  /** Whether Show the ways is on. */
  counting = false;
  private readonly showWays = button("Show the ways", () => this.useCounting(!this.counting), "sb-aside");
  private readonly key = new HeatKey(this.showWays);
  private quiet = false;
  private heat: Heat | null = null;
  private shading: Shading | null = null;
  private labels = new Map<number, string>();
  private pending = false;
  private inspected: number | null = null;
  private detail: SeaScene["detail"];
  private clues: Piece[] = [];

  constructor(
    private readonly title: string | (() => string),
    private readonly size: Size,
    private readonly source: Source,
  ) {
    const { input, extras = [] } = source;
    this.board = new Board(size, {
      choose: (square, repeat) => input.choose?.(square, repeat),
      drag: (from, by, dropped) => input.drag?.(from, by, dropped),
      key: (key, square) => input.key?.(key, square),
      inspect: (square) => {
        this.inspected = square;
        this.awaitCount();
        this.drawDetail();
        input.inspect?.(square);
      },
    });
    const heading = html("div", "sb-sea-head", this.heading, ...extras.map(nodeOf), this.tally);
    this.element = html("div", "sb-sea", heading, this.board.element, this.key.element);
  }

  draw(): void {
    const [{ tally, heat: sent, labels = [], selected = null }, scene] = [
      this.source.sea(),
      this.source.scene(),
    ];
    this.pending = isPending(sent);
    if (!isPending(sent)) this.useHeat(sent);
    if (!isPending(labels)) this.labels = new Map(labels);
    const best = (!this.pending && this.heat?.best) || [];
    this.quiet = this.source.quiet?.() ?? false;
    this.board.draw({
      ...scene,
      quiet: this.quiet,
      heat: this.shading,
      advice: [...marks("best", best, this.size), ...(scene.advice ?? [])],
      hints: [
        ...scene.hints,
        ...[...this.labels].map(([square, text]) => labelTag(text, square, scene.marks, this.size)),
        ...marks("selected", selected === null ? [] : [selected], this.size),
      ],
      describe: (square) =>
        [
          scene.describe(square),
          best.includes(square) && "best on the map",
          this.labels.has(square) && `labelled ${this.labels.get(square)}`,
          square === selected && "selected",
        ]
          .filter(Boolean)
          .join(", "),
    });
    this.element.classList.toggle("sb-pending", this.pending);
    const title = typeof this.title === "string" ? this.title : this.title();
    write(this.heading, title);
    this.board.rename(title);
    write(this.tally, tally);
    drawAll(this.source.extras ?? []);
    this.detail = scene.detail;
    this.clues = scene.marks;
    show(this.key.element, sent || scene.detail || this.labels.size);
    show(this.showWays, this.countable);
    set(this.showWays, { "aria-pressed": this.counting });
    this.drawDetail();
  }

  private useHeat(heat: Heat | null): void {
    if (heat?.values !== this.heat?.values || heat?.name !== this.heat?.name) {
      this.shading = heat && shadingOf(heat);
      this.awaitCount();
    }
    this.heat = heat;
    this.key.drawLegend(heat, this.shading);
  }

  private get countable(): boolean {
    return Boolean(this.source.count && this.heat?.countable) && !this.quiet;
  }

  private useCounting(counting: boolean): void {
    this.counting = counting;
    this.awaitCount();
    this.draw();
  }

  /** The kernel is asked only after a rest, and not about every square that the pointer crosses. */
  private awaitCount(): void {
    window.clearTimeout(this.resting);
    this.counted = null;
    const square = this.inspected;
    if (square === null || !this.counting) return;
    const resting = window.setTimeout(() => {
      if (!this.countable) return;
      this.source.count?.(square, (detail) => {
        if (resting !== this.resting || square !== this.inspected) return;
        this.counted = detail;
        this.drawDetail();
      });
    }, REST_MS);
    this.resting = resting;
  }

  /** A square that has been fired at reads as zero, which is not its probability of holding a ship. */
  private isSettled(square: number): boolean {
    const marked = this.clues.some(({ row, column }) => row * this.size.cols + column === square);
    return marked && !this.shading?.values[square];
  }

  private note(): string {
    if (this.pending) return "Counting…";
    if (!this.heat) return "";
    if (this.quiet) return this.heat.best.length ? `${QUIET_NOTE} A frame marks the highest.` : QUIET_NOTE;
    return this.counting && this.countable ? COUNTING_NOTE : this.heat.note;
  }

  private drawDetail(): void {
    const { heat, inspected: square } = this;
    const detail = square === null ? null : (this.detail?.(square) ?? this.counted);
    let text = detail?.text;
    if (!text && square !== null && this.labels.has(square))
      text = `${nameOf(square, this.size)}: ${this.labels.get(square)}`;
    if (!text && heat && !this.pending && square !== null && !this.isSettled(square))
      text = readout(heat, square, nameOf(square, this.size));
    this.key.say(text ?? this.note(), detail?.colours);
    this.board.highlight(square, detail?.pieces ?? []);
    const cell = this.board.cells[square ?? -1];
    if (cell) set(cell, { "aria-description": text ?? null });
  }
}
