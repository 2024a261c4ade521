// The probability of winning through a game, and the moments that swung it. A tap goes to that moment.
import type { Component } from "../component";
import { button, fill, html, set, show, svg } from "../dom";
import type { Page } from "../page";
import { isPending } from "../state";
import type { ReplaySnapshot, WinChart } from "../wire";
import { label, ticks } from "./luck_chart";

const [WIDTH, HEIGHT] = [300, 104];
const PLOT = { left: 34, right: 290, top: 10, bottom: 86 };
/** A tap this near to a swing, in the chart's own units, is meant for it. */
const REACH = 7;

export function winChart(page: Page<ReplaySnapshot>): Component {
  const element = html("div", "sb-win-chart");
  const now = svg("path", { class: "sb-now" });
  const perStep = () => (PLOT.right - PLOT.left) / Math.max(page.state.steps, 1);
  const x = (step: number) => PLOT.left + step * perStep();
  const y = (chance: number) => PLOT.bottom - chance * (PLOT.bottom - PLOT.top);
  const go = (step: number) => page.send({ do: "go", value: step });

  function picture({ steps, chances, swings }: WinChart): SVGElement {
    const points = steps.map((step, index) => [x(step), y(chances[index] ?? 0)] as const);
    const line = `M${points.join("L")}`;
    const marks = swings.flatMap(({ step, end }, number) => {
      const start = steps.indexOf(step);
      const [cx, cy] = points[start] ?? [0, 0];
      return [
        svg("path", { class: "sb-swing", d: `M${points.slice(start, steps.indexOf(end) + 1).join("L")}` }),
        svg("circle", { cx: cx - REACH, cy, r: 6.5 }),
        label(number + 1, cx - REACH, cy, { class: "sb-swing-number" }),
      ];
    });
    const chart = svg(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": "The probability of winning, shot by shot",
      },
      ...[0, 0.5, 1].flatMap((chance) => [
        svg("path", { d: `M${PLOT.left} ${y(chance)}H${PLOT.right}` }),
        label(`${100 * chance}%`, PLOT.left - 17, y(chance)),
      ]),
      ...ticks(0, page.state.steps, 6).map((step) => label(step, x(step), PLOT.bottom + 10)),
      svg("path", { class: "sb-win-area", d: `${line}V${y(0.5)}H${PLOT.left}Z` }),
      svg("path", { class: "sb-win-line", d: line }),
      now,
      ...marks,
    ) as SVGSVGElement;
    chart.addEventListener("click", ({ clientX, clientY }) => {
      const at = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM()?.inverse());
      const marked = swings.find(({ step }) => {
        const [cx, cy] = points[steps.indexOf(step)] ?? [0, 0];
        return Math.hypot(at.x - (cx - REACH), at.y - cy) <= REACH;
      });
      go(marked?.step ?? Math.min(Math.max(Math.round((at.x - PLOT.left) / perStep()), 0), page.state.steps));
    });
    return chart;
  }

  const parts = (chart: WinChart): Node[] => [
    html("strong", {}, `${page.state.names[page.state.seat]}'s probability of winning`),
    picture(chart),
    html(
      "ol",
      { "aria-label": "The largest swings" },
      ...chart.swings.map(({ step, title, story }) =>
        html(
          "li",
          {},
          button(title, () => go(step)),
          story,
        ),
      ),
    ),
    html(
      "p",
      "sb-fine-print",
      "If both played as Hard does from there on. A swing is a choice if the square chosen mattered more than how it turned out.",
    ),
  ];
  return {
    element,
    draw() {
      const { winChart: chart, step } = page.state;
      show(element, chart);
      if (isPending(chart)) fill(element, chart, () => [html("p", {}, "Working out who was winning…")]);
      else if (chart) fill(element, chart, parts);
      set(now, { d: `M${x(step)} ${PLOT.top}V${PLOT.bottom}` });
    },
  };
}
