// On the desk: how to join, and who has.
import { type Component, group, when } from "../component";
import { button, fill, html, set, svg } from "../dom";
import type { Page } from "../page";
import { choice, field, text, toggle } from "../panels/controls";
import type { DeskSnapshot, ListedStudent } from "../wire";

/** A scanner needs this many blank squares round the code. */
const QUIET_ZONE = 4;

function qrCode(page: Page<DeskSnapshot>): Component {
  const element = html("div", "sb-qr");
  const build = (rows: string[]): Node[] => {
    const dark = rows.flatMap((row, y) =>
      [...row.matchAll(/1+/g)].map(({ 0: run, index: x }) => `M${x} ${y}h${run.length}v1h${-run.length}z`),
    );
    const side = rows.length + 2 * QUIET_ZONE;
    const frame = { viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`, role: "img" };
    return [svg("svg", { ...frame, "aria-label": "QR code of the link" }, svg("path", { d: dark.join("") }))];
  };
  // The code is of no use unless all of it shows, so the desk scrolls into view whenever the code appears.
  let wasShown = false;
  new ResizeObserver(() => {
    const shown = element.offsetHeight > 0;
    if (shown && !wasShown) page.widget.scrollIntoView({ block: "nearest" });
    wasShown = shown;
  }).observe(element);
  return { element, draw: () => fill(element, page.state.code, build) };
}

export function joiningPanel(page: Page<DeskSnapshot>): Component {
  const names = html("ul", {
    class: "sb-names sb-scrolls",
    "aria-label": "Students who have joined",
    tabindex: 0,
  });
  const admitted = () => page.state.students.filter(({ state }) => state !== "removed");
  const tally = (): string => {
    const [joined, here] = [admitted().length, admitted().filter(({ state }) => state === "here").length];
    const locked = page.state.locked ? ". The room is locked." : "";
    return `${joined} joined${here < joined ? `, ${here} here now` : ""}${locked}`;
  };
  const localOnly = html(
    "div",
    "sb-notice sb-group",
    "This link works only on this computer, so phones cannot open it.",
    button("Open to the local network", () => page.send({ do: "invite", network: true }), "sb-primary"),
  );
  const words = group(
    html("div", "sb-joining-words"),
    [
      text(html("p", "sb-address"), () => page.state.link.url),
      when(() => page.state.localOnly, localOnly),
      text(html("strong"), tally),
      names,
    ],
    () =>
      fill(names, admitted(), (all) =>
        all.map(({ name, state }) => html("li", { "data-state": state }, name)),
      ),
  );
  return group(html("div", "sb-joining"), [qrCode(page), words]);
}

const STATES = { here: "connected", away: "away", readmitted: "may join again", removed: "removed" };

export function studentList(page: Page<DeskSnapshot>): Component[] {
  const list = html("div", "sb-slot");
  const row = ({ number: student, name, state }: ListedStudent): HTMLElement => {
    const input = html("input", { "aria-label": `Name of ${name}`, maxlength: 30 });
    input.value = name;
    const act = (label: string, value: "rename" | "remove" | "readmit") => {
      const control = button(label, () => page.send({ do: "student", value, student, name: input.value }));
      set(control, { "aria-label": `${label} ${name}` });
      return control;
    };
    const rename = act("Rename", "rename");
    input.addEventListener("keydown", (event) => event.key === "Enter" && rename.click());
    const others = [
      ...(state === "away" || state === "removed" ? [act("Readmit", "readmit")] : []),
      ...(state === "removed" ? [] : [act("Remove", "remove")]),
    ];
    return html("div", "sb-listed", input, html("span", "sb-fine-print", STATES[state]), rename, ...others);
  };
  // Each row is rebuilt alone, so that a name which is being typed outlasts other students' arrivals.
  const drawList = (): void =>
    page.state.students.forEach((student, index) => {
      fill(list.children[index] ?? list.appendChild(html("div")), student, () => [row(student)]);
    });
  const lock = toggle(
    "Lock the room",
    () => page.state.locked,
    (value) => page.send({ do: "lock", value }),
  );
  const readmit = button("Readmit everyone who is away", () => page.send({ do: "readmit absent" }));
  return [
    group(html("div", "sb-group"), [lock, readmit]),
    field(
      "",
      "Nobody new can join a locked room. A readmitted student can take their name on another device.",
    ),
    { element: list, draw: drawList },
  ];
}

export function reachChoice(page: Page<DeskSnapshot>): Component {
  const link = () => page.state.link;
  const reaches: Record<string, string> = { computer: "This computer only", network: "Local network" };
  const adapters = choice("Which network", {
    options: () => link().choices.map(({ host }) => host),
    chosen: () => link().host,
    choose: (host) => host === link().host || page.send({ do: "invite", host }),
    className: "sb-stacked",
  });
  return field(
    "Who can reach the link",
    choice("Who can reach the link", {
      options: () => Object.keys(reaches),
      chosen: () => (link().network ? "network" : "computer"),
      choose: (value) =>
        (value === "network") === link().network || page.send({ do: "invite", network: value === "network" }),
      nameOf: (value) => reaches[value] ?? value,
    }),
    when(() => link().choices.length > 1, adapters),
    text(html("p"), () => link().reach),
  );
}
