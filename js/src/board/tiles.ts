// A heatmap's colours. They are on a canvas, because restyling a hundred elements at each shot is slow.
import { html } from "../dom";
import type { Size } from "../state";
import { heatColour } from "./colours";

export interface Shading {
  values: number[];
  diverging: boolean;
}

export class HeatTiles {
  readonly element: HTMLCanvasElement;

  constructor({ rows, cols }: Size) {
    // One pixel for each square: CSS scales it up, and the gridlines lie over it.
    this.element = html("canvas", { class: "sb-tiles", width: cols, height: rows, "aria-hidden": true });
  }

  /** Returns whether any square is coloured. */
  draw(shading: Shading | null): boolean {
    const { values = [], diverging = false } = shading ?? {};
    const top = Math.max(0, ...values.map(Math.abs));
    const image = new ImageData(this.element.width, this.element.height);
    values.forEach((value, square) => {
      if (value) image.data.set([...heatColour(value / top, diverging), 235], 4 * square);
    });
    this.element.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
    return top > 0;
  }
}
