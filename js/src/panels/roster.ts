// The ships of one fleet, afloat and sunk.

import { shipArt, UNIT } from "../board/art";
import type { Component } from "../component";
import { fill, html, svg } from "../dom";
import type { RosterShip } from "../wire";

const MOST_NAMED = 6;

export function roster(label: string, ships: () => RosterShip[]): Component {
  const list = html("ul", { "aria-label": label });
  return {
    element: html("div", "sb-roster", html("div", "sb-heading", label), list),
    draw() {
      list.classList.toggle("sb-compact", ships().length > MOST_NAMED);
      fill(list, ships(), (all) => all.map(entry));
    },
  };
}

function entry({ name, length, sunk }: RosterShip): HTMLElement {
  const picture = svg("svg", {
    class: "sb-ship",
    viewBox: `-20 -17 ${length * UNIT} 34`,
    style: `width:${length * 17}px`,
    "aria-hidden": true,
  });
  picture.innerHTML = shipArt(name, length);
  return html(
    "li",
    { class: sunk ? "sb-gone" : "", title: `${name}, ${length} long` },
    html("span", "sb-ship-name", name),
    html("span", "sb-unseen", `, ${length} long${sunk ? ", sunk" : ""}`),
    picture,
  );
}
