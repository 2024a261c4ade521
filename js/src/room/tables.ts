// Rows of figures on the desk: as a table, as bars, or as a histogram.
import type { Component } from "../component";
import { button, fill, html, set, show, svg } from "../dom";
import type { DeskRow, DeskTable, Histogram } from "../wire";

const ACTIONS = { replay: "Replay", hunt: "Hunt it" };

export function deskTable(
  table: () => DeskTable | null | undefined,
  act?: (row: DeskRow) => void,
): Component {
  const element = html("table", "sb-table");
  const action = (row: DeskRow): HTMLElement[] => {
    if (!row.action) return [];
    const control = button(ACTIONS[row.action], () => act?.(row));
    set(control, { "aria-label": `${ACTIONS[row.action]}: ${row.cells[0]}` });
    return [html("td", {}, control)];
  };
  const build = ({ title, columns, rows }: DeskTable): Node[] => [
    html("caption", {}, title),
    html("thead", {}, html("tr", {}, ...columns.map((name) => html("th", { scope: "col" }, name)))),
    html(
      "tbody",
      {},
      ...rows.map((row) => html("tr", {}, ...row.cells.map((cell) => html("td", {}, cell)), ...action(row))),
      ...(rows.length ? [] : [html("tr", {}, html("td", { colspan: columns.length }, "None yet"))]),
    ),
  ];
  return {
    element,
    draw() {
      show(element, table());
      fill(element, table(), (shown) => (shown ? build(shown) : []));
    },
  };
}

export function progressBars(rows: () => DeskRow[]): Component {
  const element = html("ul", { class: "sb-bars sb-scrolls", "aria-label": "Progress", tabindex: 0 });
  const bar = ({ cells: [name = "", shots = ""], share }: DeskRow) =>
    html(
      "li",
      { style: `--share:${share}`, "data-done": share === 1 },
      html("strong", {}, name),
      html("span", {}, share === 1 ? `sunk in ${shots}` : shots),
    );
  return {
    element,
    draw() {
      show(element, rows().length);
      fill(element, rows(), (all) => all.map(bar));
    },
  };
}

/** A question's choices. Once it is revealed, each is a bar with its count. */
export function choiceBars(rows: () => DeskRow[]): Component {
  const element = html("ul", { class: "sb-bars", "aria-label": "Choices" });
  const bar = ({ cells: [choice = "", count = ""], share }: DeskRow) =>
    html(
      "li",
      { style: `--share:${share ?? 0}`, "data-done": count.startsWith("✓") },
      html("span", {}, choice),
      html("b", {}, count),
    );
  return { element, draw: () => fill(element, rows(), (all) => all.map(bar)) };
}

const [LEFT, WIDTH, BASE, TALLEST] = [14, 272, 215, 170];

export function histogram(data: () => Histogram | null | undefined): Component {
  const element = html("div", "sb-histogram");
  const x = (share: number) => LEFT + share * WIDTH;
  const label = (words: string, share: number, y: number, className = "") =>
    svg("text", { x: x(share), y, class: className }, document.createTextNode(words));
  const build = ({ counts, truth }: Histogram): Node[] => {
    const [step, unit] = [1 / counts.length, TALLEST / Math.max(...counts, 1)];
    const bars = counts.flatMap((count, bin) =>
      count
        ? [
            svg("rect", {
              x: x(bin * step),
              y: BASE - count * unit,
              width: step * WIDTH - 1,
              height: count * unit,
            }),
            label(String(count), (bin + 0.5) * step, BASE - count * unit - 4),
          ]
        : [],
    );
    const exact = `exact: ${(100 * truth).toFixed(1)}%`;
    const chart = svg(
      "svg",
      { viewBox: "0 0 300 235", role: "img", "aria-label": `The class's guesses, beside the ${exact}` },
      ...bars,
      svg("path", { d: `M${x(0)} ${BASE}H${x(1)}` }),
      ...[0, 25, 50, 75, 100].map((percent) => label(`${percent}%`, percent / 100, BASE + 15)),
      svg("path", { class: "sb-truth", d: `M${x(truth)} 20V${BASE}` }),
      label(exact, Math.min(Math.max(truth, 0.12), 0.88), 14, "sb-truth"),
    );
    return [html("div", "sb-heading", "The class's guesses"), chart];
  };
  return {
    element,
    draw() {
      show(element, data());
      fill(element, data(), (shown) => (shown ? build(shown) : []));
    },
  };
}
