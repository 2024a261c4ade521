// One player's skill over time against the computer's levels, and what each kind of mistake costs.
import { type Component, group, when } from "../component";
import { button, capitalised, fill, html, set, svg } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { text } from "../panels/controls";
import type { MistakeKind, ProgressSnapshot, SkillPoint } from "../wire";

const percent = (share: number) => `${Math.round(100 * share)}%`;

export function progressScreen(page: Page<ProgressSnapshot>): Screen {
  const drill = (kind: string) => page.send({ do: "menu", value: "drill", drill: kind });
  const refresh = button("Refresh", () => page.send({ do: "refresh" }));
  const counted = () => page.state.points.length;
  const draw = frame(page, {
    title: "Progress",
    actions: [
      gradingBar(page),
      when(
        () => !counted(),
        button("Play today's hunt", () => page.send({ do: "menu", value: "hunt" }), "sb-primary"),
      ),
      when(
        counted,
        button("Drill my own mistakes", () => drill("mine")),
      ),
      refresh,
    ],
    main: [skillCard(page), when(counted, mistakesCard(page, drill))],
  });
  return { draw, focus: () => refresh.focus() };
}

function gradingBar(page: Page<ProgressSnapshot>): Component {
  const element = html("progress", { "aria-label": "Games graded" });
  const draw = () => set(element, { value: page.state.graded[0], max: page.state.graded[1] });
  return when(() => page.state.graded[0] < page.state.graded[1], { element, draw });
}

function skillCard(page: Page<ProgressSnapshot>): Component {
  const latest = () => page.state.points.at(-1);
  const chart = html("div", "sb-skill-chart");
  const verdict = () => {
    const { player, level, graded } = page.state;
    if (level) return `${player} plays like ${capitalised(level)}`;
    return graded[0] < graded[1] ? `Grading ${player}'s games…` : `${player} has no games that count yet`;
  };
  return group(html("div", "sb-card"), [
    group(html("div", "sb-headline"), [
      when(
        latest,
        group(html("p", "sb-skill-figure"), [
          text(html("strong"), () => percent(latest()?.mean ?? 0)),
          html("span", {}, "skill"),
        ]),
      ),
      group(html("div"), [text(html("strong"), verdict), text(html("p"), () => page.state.certainty)]),
    ]),
    {
      element: chart,
      draw: () => fill(chart, page.state.points, (points) => [skillChart(points, page.state.levels)]),
    },
    text(html("p", "sb-fine-print"), () => page.state.basis),
  ]);
}

/** Places are in percent, so that the chart takes any width and its text keeps its size. */
function skillChart(points: SkillPoint[], levels: Record<string, number>): SVGElement {
  const lowest = Math.min(...Object.values(levels), ...points.map(({ skill }) => skill)) - 0.04;
  const x = (index: number) => (100 * (index + 0.5)) / points.length;
  const y = (skill: number) => (100 * (1 - skill)) / (1 - lowest);
  const words = (content: string, attributes: Record<string, string | number>) =>
    svg("text", attributes, document.createTextNode(content));
  // Expert's line lies just over Hard's, so their names lean apart.
  const lean: Record<string, number> = { expert: -4, hard: 5 };
  const lines = Object.entries(levels).flatMap(([level, skill]) => [
    svg("line", { x2: "100%", y1: `${y(skill)}%`, y2: `${y(skill)}%` }),
    words(`${capitalised(level)} ${percent(skill)}`, {
      x: "100%",
      y: `${y(skill)}%`,
      dx: 6,
      dy: lean[level] ?? 0,
    }),
  ]);
  const dots = points.map(({ day, skill }, index) =>
    svg(
      "circle",
      { cx: `${x(index)}%`, cy: `${y(skill)}%`, r: points.length > 30 ? 2.5 : 3.5 },
      svg("title", {}, document.createTextNode(`${day}: ${percent(skill)}`)),
    ),
  );
  // The first date, the middle one and the last, unless one repeats the one before.
  const dated = [0, (points.length - 1) >> 1, points.length - 1];
  const days = dated.flatMap((index, place) => {
    const day = points[index]?.day;
    return day && day !== points[dated[place - 1] ?? -1]?.day
      ? words(day, { class: "sb-day", x: `${x(index)}%`, y: "100%", dy: 11 })
      : [];
  });
  const means = points.map(({ mean }, index) => `${x(index)},${y(mean)}`).join(" ");
  const told = points.map(({ skill }) => percent(skill)).join(", ") || "none yet";
  return svg(
    "svg",
    { role: "img", "aria-label": `Skill in each game, the oldest first: ${told}` },
    ...lines,
    svg("line", { class: "sb-axis", x2: "100%", y1: "100%", y2: "100%" }),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, svg("polyline", { points: means })),
    ...dots,
    ...days,
  );
}

function mistakesCard(page: Page<ProgressSnapshot>, drill: (kind: string) => void): Component {
  const list = html("ul", "sb-mistakes");
  const row = (mistake: MistakeKind, highest: number) => {
    const next = mistake.drill === page.state.workOn;
    const practise = button("Drill it", () => drill(mistake.drill), next ? "sb-primary" : "");
    set(practise, { "aria-label": `Drill it: ${mistake.title}` });
    return html(
      "li",
      { "data-next": next },
      html("strong", {}, next ? html("small", {}, "Work on this next") : "", mistake.title),
      bars(mistake.costs, highest),
      practise,
      html(
        "p",
        {},
        "It costs you ",
        html("b", {}, mistake.cost.toFixed(1)),
        ` shots a game. ${mistake.trend} ${next ? mistake.advice : ""}`,
      ),
    );
  };
  const parts = [
    html("strong", {}, "What your mistakes cost"),
    list,
    html("p", "sb-fine-print", "Costs are estimates. Each bar is a game, the latest on the right."),
  ];
  return group(html("div", "sb-card"), parts, () =>
    fill(list, page.state.mistakes, (mistakes) => {
      const highest = Math.max(1, ...mistakes.flatMap(({ costs }) => costs));
      return mistakes.map((mistake) => row(mistake, highest));
    }),
  );
}

function bars(costs: number[], highest: number): SVGElement {
  const slots = Math.max(costs.length, 10);
  return svg(
    "svg",
    { viewBox: `0 0 ${slots} ${highest}`, preserveAspectRatio: "none", "aria-hidden": true },
    ...costs.map((cost, index) =>
      svg("rect", { x: slots - costs.length + index, y: highest - cost, width: 0.8, height: cost }),
    ),
  );
}
