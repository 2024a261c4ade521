// A heatmap's colours and numbers. They are on a canvas, because restyling a hundred elements at each shot is slow.
import { html } from "../dom";
import type { Size } from "../state";
import { heatColour, inkOn } from "./colours";
import { type Piece, piece } from "./pieces";

export interface Shading {
  values: number[];
  /** The largest value, of either sign. */
  top: number;
  label(value: number): string;
}

/** Of a square's side. */
const FONT_SHARE = 0.4;
const SMALLEST_READABLE_PX = 7;

export class HeatTiles {
  readonly element = html("canvas", { class: "sb-tiles", "aria-hidden": true });
  /** Writing on the element would restyle the whole notebook first, but before iOS 16.4 it is the only way. */
  private readonly canvas = this.element.transferControlToOffscreen?.() ?? this.element;
  private shading: Shading | null = null;
  private numbered: boolean[] = [];

  constructor(private readonly size: Size) {
    new ResizeObserver(([entry]) => {
      const scale = window.devicePixelRatio;
      this.canvas.width = Math.round((entry?.contentRect.width ?? 0) * scale);
      this.canvas.height = Math.round((entry?.contentRect.height ?? 0) * scale);
      const font = `600 ${(FONT_SHARE * this.canvas.width) / size.cols}px system-ui, sans-serif`;
      Object.assign(this.canvas.getContext("2d") ?? {}, {
        font,
        textAlign: "center",
        textBaseline: "middle",
      });
      this.paint();
    }).observe(this.element);
  }

  draw(shading: Shading | null, isNumbered: (square: number) => boolean): void {
    const numbered = shading?.values.map((_, square) => isNumbered(square)) ?? [];
    const changed = shading !== this.shading || numbered.join() !== this.numbered.join();
    [this.shading, this.numbered] = [shading, numbered];
    if (changed) this.paint();
  }

  private paint(): void {
    const { canvas, shading, size } = this;
    const pen = canvas.getContext("2d");
    pen?.clearRect(0, 0, canvas.width, canvas.height);
    if (!pen || !shading) return;
    const side = canvas.width / size.cols;
    const edge = (count: number) => Math.round(count * side);
    const readable = FONT_SHARE * side >= SMALLEST_READABLE_PX * window.devicePixelRatio;
    shading.values.forEach((value, square) => {
      const [row, column] = [Math.floor(square / size.cols), square % size.cols];
      const colour = heatColour(value && value / shading.top);
      pen.fillStyle = `rgb(${colour.join()})`;
      pen.fillRect(edge(column), edge(row), edge(column + 1) - edge(column), edge(row + 1) - edge(row) + 1);
      if (!value || !readable || !this.numbered[square]) return;
      pen.fillStyle = inkOn(colour);
      pen.fillText(shading.label(value), (column + 0.5) * side, (row + 0.53) * side, 0.68 * side);
    });
  }
}

/** A square's colour and number, small, in its middle or in the corner beside a clue. */
export function numberTag(shading: Shading, square: number, inCorner: boolean, size: Size): Piece[] {
  const value = shading.values[square];
  if (!value) return [];
  const [colour, label] = [heatColour(value / shading.top), shading.label(value)];
  if (inCorner && label.startsWith("<")) return []; // Not worth crowding the clue for.
  const width = 6 + 8.5 * Math.max(label.length, 1.5);
  const art = `<g transform="${inCorner ? `translate(${19 - 0.4 * width} 11.5) scale(0.8)` : ""}">
    <rect x="${-width / 2}" y="-8.5" width="${width}" height="17" rx="4" fill="rgb(${colour.join()})"/>
    <text fill="${inkOn(colour)}">${label.replace("<", "&lt;")}</text></g>`;
  return [piece("number", art, square, size)];
}

const LONGEST_LABEL = 5;

/** An overlay's text, in the middle of its square or in the corner beside a clue. */
export function labelTag(text: string, square: number, clues: Piece[], size: Size): Piece {
  const letters = [...text];
  const shown = letters.length > LONGEST_LABEL ? [...letters.slice(0, LONGEST_LABEL - 1), "…"] : letters;
  const width = 6 + 8.5 * Math.max(shown.length, 1.5);
  const inCorner = clues.some(({ row, column }) => row * size.cols + column === square);
  const scale = Math.min(inCorner ? 0.7 : 1, 38 / width);
  // A user's text goes in as numbered characters, so that none of it is read as markup.
  const characters = shown.map((letter) => `&#${letter.codePointAt(0)};`).join("");
  const art = `<g transform="translate(${inCorner ? `${19 - (scale * width) / 2} 13` : 0}) scale(${scale})">
    <rect x="${-width / 2}" y="-8.5" width="${width}" height="17" rx="4" fill="#fff"/>
    <text fill="#0a2238">${characters}</text></g>`;
  return { ...piece("number", art, square, size), key: `label ${square}` };
}
