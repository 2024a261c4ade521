// Under a board: the heatmap's legend, and a line about the square that is pointed at.

import { heatGradient } from "../board/colours";
import type { Shading } from "../board/tiles";
import { capitalised, html, set, show, write } from "../dom";
import type { Heat } from "../wire";

const percent = (share: number): string =>
  share < 0.005 ? "<1" : share >= 0.995 && share < 1 ? ">99" : (100 * share).toFixed(0);
const signed = (text: string): string =>
  Number(text) ? text.replace(/^(?=\d)/, "+").replace("-", "−") : "0";
const brief = (value: number): string =>
  Math.abs(value) >= 1e4 || Math.abs(value) < 0.01
    ? value.toExponential(0).replace("+", "")
    : String(Number(value.toPrecision(Math.abs(value) < 100 ? 2 : 4))).replace(/^(-?)0\./, "$1.");

/** How a number is written on its square, in the legend, and in full. */
const FORMATS: Record<
  Heat["format"],
  { short(value: number): string; unit: string; full(value: number): string }
> = {
  count: { short: String, unit: "", full: String },
  percent: { short: percent, unit: "%", full: (share) => `${(100 * share).toFixed(1)}%` },
  points: {
    short: (share) => signed((100 * share).toFixed(0)),
    unit: " points",
    full: (share) => `${signed((100 * share).toFixed(1))} percentage points`,
  },
  plain: { short: brief, unit: "", full: String },
};

export function shadingOf(heat: Heat): Shading {
  const values = heat.values.split(" ").map(Number);
  return { values, top: heat.top ?? Math.max(...values.map(Math.abs)), label: FORMATS[heat.format].short };
}

export function readout(heat: Heat, square: number, name: string): string {
  const at = (values: string) => values.split(" ")[square];
  const own = `${name}: ${heat.valueName} ${FORMATS[heat.format].full(Number(at(heat.values)))}${heat.among}.`;
  // Ships of one kind, such as "Boat #1" to "Boat #4", are said once where their numbers are the same.
  const alike = new Map<string, string[]>();
  for (const part of heat.parts) {
    const words = `${part.name.replace(/ #\d+$/, "s")} ${at(part.values)}${part.unit}`;
    alike.set(words, [...(alike.get(words) ?? []), `${part.name} ${at(part.values)}${part.unit}`]);
  }
  const parts = [...alike].map(([words, each]) => (each.length > 1 ? `${each.length} ${words} each` : each));
  return parts.length ? `${own} ${capitalised(parts.join(", "))}.` : own;
}

export class HeatKey {
  private readonly name = html("strong");
  private readonly low = html("span");
  private readonly high = html("span");
  private readonly ramp = html("span", "sb-ramp");
  private readonly legend = html("div", "sb-legend", this.name, this.low, this.ramp, this.high);
  private readonly line = html("p", "sb-readout");
  readonly element = html("div", "sb-heat-key", this.legend, this.line);

  constructor(besideLegend: HTMLElement) {
    this.legend.append(besideLegend);
  }

  drawLegend(heat: Heat | null, shading: Shading | null): void {
    show(this.legend, heat);
    if (!heat || !shading) return;
    const { short, unit } = FORMATS[heat.format];
    const { top } = shading;
    const hasNegatives = shading.values.some((value) => value < 0);
    set(this.ramp, { style: `background:${heatGradient(hasNegatives)}` });
    write(this.name, heat.name);
    write(this.low, hasNegatives ? short(-top) : "0");
    write(this.high, (top ? short(top) : "0") + unit);
  }

  say(text: string, colours = new Map<string, string>()): void {
    const terms = text.replace(/(: | \+ |\d (?!\+))/g, "$1\0").split("\0");
    const words = terms.flatMap((part) => {
      const colour = [...colours].find(([name]) => part.startsWith(`${name} `))?.[1];
      return colour
        ? [html("span", "sb-term", html("i", { style: `background:${colour}` }), part.trimEnd()), " "]
        : [part];
    });
    if (colours.size) this.line.replaceChildren(...words);
    else write(this.line, text);
  }
}
