// The ships of one fleet, afloat and sunk.

import { shipArt, UNIT } from "../board/art";
import { fill, html, svg } from "../dom";
import type { RosterShip } from "../wire";

const MOST_NAMED = 6;

export class Roster {
  readonly element: HTMLElement;
  private readonly list: HTMLElement;

  constructor(label: string) {
    this.list = html("ul", { "aria-label": label });
    this.element = html("div", "sb-roster", html("div", "sb-heading", label), this.list);
  }

  draw(ships: RosterShip[]): void {
    this.list.classList.toggle("sb-compact", ships.length > MOST_NAMED);
    fill(this.list, ships, () => ships.map(entry));
  }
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
