// Luck and skill through a game, in hits, with both axes.
import { svg } from "../dom";
import type { ReplaySnapshot, ReviewState } from "../wire";

const [WIDTH, HEIGHT] = [300, 112];
const PLOT = { left: 38, right: 292, top: 6, bottom: 84 };

export function ticks(low: number, high: number, most: number): number[] {
  const step = [1, 2, 5, 10, 20, 50, 100, 200].find((each) => (high - low) / each <= most) ?? 500;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function label(text: string | number, x: number, y: number, attributes = {}): SVGElement {
  return svg("text", { x, y, ...attributes }, document.createTextNode(String(text).replace("-", "−")));
}

/** Moves are numbered through the whole game, as they are on the scrubber. */
export function luckChart(
  { luck, skill, luckText, skillText, numbers }: ReviewState,
  { moveNoun, step, steps }: ReplaySnapshot,
): SVGElement {
  const [low, high] = [Math.min(...luck, ...skill, -1), Math.max(...luck, 1)];
  const moves = Math.max(steps, 1);
  const x = (move: number) => PLOT.left + (move / moves) * (PLOT.right - PLOT.left);
  const y = (hits: number) => PLOT.top + ((high - hits) / (high - low)) * (PLOT.bottom - PLOT.top);
  const line = (name: string, values: number[]) =>
    svg("path", {
      class: name,
      d: `M${values.map((hits, move) => `${x(numbers[move - 1] ?? 0)} ${y(hits)}`).join("L")}`,
    });
  return svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `Hits gained or lost through the game. ${luckText}. ${skillText}.`,
    },
    ...ticks(low, high, 4).flatMap((hits) => [
      svg("path", { d: `M${PLOT.left} ${y(hits)}H${PLOT.right}` }),
      label(hits > 0 ? `+${hits}` : hits, PLOT.left - 11, y(hits)),
    ]),
    ...ticks(0, moves, 6).map((move) => label(move, x(move), PLOT.bottom + 9)),
    label(`${moveNoun} of the game`, x(moves / 2), HEIGHT - 7),
    label("hits", -45, 8, { transform: "rotate(-90)" }),
    line("sb-luck", luck),
    line("sb-skill", skill),
    svg("path", { class: "sb-now", d: `M${x(Math.min(step + 1, steps))} ${PLOT.top}V${PLOT.bottom}` }),
  );
}
