// The probability of winning through a game, drawn as the scrubber, and the moments that swung it.
import type { Component } from "../component";
import { button, fill, html, set, show, svg, write } from "../dom";
import type { Page } from "../page";
import { isPending, ready } from "../state";
import type { ReplaySnapshot, WinChart } from "../wire";
import { ticks } from "./luck_chart";
import type { Scrubber } from "./scrubber";

/** The chart takes the pointer, and moves the slider, which stays for the keyboard and screen readers. */
export function chartOver(page: Page<ReplaySnapshot>, scrubber: Scrubber): Component {
  const { element, slider } = scrubber;
  const [title, drawing, now] = [html("strong"), html("div"), html("div", "sb-now")];
  const plot = html("div", "sb-plot", drawing, now);
  const across = (step: number) => (100 * step) / Math.max(page.state.steps, 1);
  const down = (chance: number) => 100 * (1 - chance);
  const placed = (className: string, text: string | number, x: number, y: number) =>
    html("span", { class: className, style: `left:${x}%;top:${y}%`, "aria-hidden": true }, String(text));

  function picture({ steps, chances, swings }: WinChart): Node[] {
    const points = steps.map((step, index) => [across(step), down(chances[index] ?? 0)] as const);
    const line = `M${points.join("L")}`;
    const between = (from: number, to: number) => points.slice(steps.indexOf(from), steps.indexOf(to) + 1);
    const label = "The probability of winning, shot by shot";
    const curve = svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      svg("path", { class: "sb-win-area", d: `${line}V50H0Z` }),
      svg("path", { d: "M0 50H100" }),
      svg("path", { class: "sb-win-line", d: line }),
      ...swings.map(({ step, end }) =>
        svg("path", { class: "sb-swing", d: `M${between(step, end).join("L")}` }),
      ),
    );
    const numbers = swings.map(({ step }, index) => {
      const mark = placed("sb-swing-number", index + 1, ...(points[steps.indexOf(step)] ?? [0, 0]));
      mark.dataset.step = String(step);
      return mark;
    });
    return [curve, ...numbers];
  }

  // Step n shows shot n + 1.
  const axes = (): Node[] => [
    ...[0, 1].map((chance) => placed("sb-chance", `${100 * chance}%`, 0, down(chance))),
    ...ticks(1, page.state.steps, 8).map((shot) => placed("sb-shot", shot, across(shot - 1), 100)),
  ];

  function seek({ clientX, target }: PointerEvent): void {
    const { left, width } = plot.getBoundingClientRect();
    const pointedAt = Math.round((page.state.steps * (clientX - left)) / width);
    scrubber.seek(Number((target as HTMLElement).dataset.step ?? pointedAt));
    set(now, { style: `left:${across(Number(slider.value))}%` });
  }
  plot.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    slider.focus({ preventScroll: true });
    seek(event);
    plot.setPointerCapture(event.pointerId);
  });
  plot.addEventListener("pointermove", (event) => plot.hasPointerCapture(event.pointerId) && seek(event));

  element.classList.add("sb-win-chart");
  element.prepend(title);
  element.append(plot);
  return {
    element,
    draw() {
      const { winChart, names, seat } = page.state;
      const chart = ready(winChart);
      scrubber.draw();
      write(
        title,
        isPending(winChart) ? "Working out who was winning…" : `${names[seat]}'s probability of winning`,
      );
      fill(drawing, chart, () => [...axes(), ...(chart ? picture(chart) : [])]);
      set(now, { style: `left:${across(Number(slider.value))}%` });
    },
  };
}

export function swingList(page: Page<ReplaySnapshot>): Component {
  const list = html("ol", { "aria-label": "The largest swings" });
  const totals = html("p");
  const element = html("div", "sb-swings", html("strong", {}, "What swung the game"), totals, list);
  return {
    element,
    draw() {
      const chart = ready(page.state.winChart);
      const swings = chart?.swings ?? [];
      show(element, chart);
      write(totals, chart?.totals ?? "");
      fill(list, swings, () =>
        swings.map(({ step, title, story }, index) =>
          html(
            "li",
            {},
            html("span", { class: "sb-swing-number", "aria-hidden": true }, String(index + 1)),
            button(title, () => page.send({ do: "go", value: step })),
            html("p", {}, story),
          ),
        ),
      );
    },
  };
}
