// A heatmap's colours and numbers. They are on a canvas, because restyling a hundred elements at each shot is slow.
import { html } from "../dom";
import type { Size } from "../state";
import { heatColour, inkOn } from "./colours";

export interface Shading {
  values: number[];
  label(value: number): string;
}

const SMALLEST_READABLE_PX = 7;

export class HeatTiles {
  readonly element = html("canvas", { class: "sb-tiles", "aria-hidden": true });
  private shading: Shading | null = null;
  private marked = new Set<number>();

  constructor(private readonly size: Size) {
    new ResizeObserver(([entry]) => {
      const scale = window.devicePixelRatio;
      this.element.width = Math.round((entry?.contentRect.width ?? 0) * scale);
      this.element.height = Math.round((entry?.contentRect.height ?? 0) * scale);
      this.paint();
    }).observe(this.element);
  }

  /** A `marked` square has a clue on it, so its number makes way. */
  draw(shading: Shading | null, marked: Set<number>): void {
    const changed = shading !== this.shading || [...marked].join() !== [...this.marked].join();
    [this.shading, this.marked] = [shading, marked];
    if (changed) this.paint();
  }

  private paint(): void {
    const { element, shading, size } = this;
    const pen = element.getContext("2d");
    pen?.clearRect(0, 0, element.width, element.height);
    if (!pen || !shading) return;
    const side = element.width / size.cols;
    const top = Math.max(...shading.values.map(Math.abs)) || 1;
    const edge = (count: number) => Math.round(count * side);
    [pen.textAlign, pen.textBaseline] = ["center", "middle"];
    let fontSize = 0;
    shading.values.forEach((value, square) => {
      const [row, column] = [Math.floor(square / size.cols), square % size.cols];
      const colour = heatColour(value / top);
      pen.fillStyle = `rgb(${colour.join()})`;
      pen.fillRect(edge(column), edge(row), edge(column + 1) - edge(column), edge(row + 1) - edge(row) + 1);
      const label = value ? shading.label(value) : "";
      const cornered = this.marked.has(square);
      const wanted = side * Math.min(cornered ? 0.3 : 0.4, 1.3 / label.length);
      if (!label || wanted < SMALLEST_READABLE_PX * window.devicePixelRatio) return;
      if (wanted !== fontSize) pen.font = `600 ${wanted}px system-ui, sans-serif`;
      fontSize = wanted;
      const [x, y] = cornered ? [0.7, 0.76] : [0.5, 0.53];
      pen.fillStyle = inkOn(colour);
      pen.fillText(label, (column + x) * side, (row + y) * side);
    });
  }
}
