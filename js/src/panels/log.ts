// What happened in each round, the latest first.
import type { Component } from "../component";
import { fill, html, show } from "../dom";
import type { LogEntry } from "../wire";

export function roundLog(log: () => LogEntry[]): Component {
  const element = html("div", {
    class: "sb-log sb-scrolls",
    role: "group",
    "aria-label": "Log of rounds",
    tabindex: 0,
  });
  const entry = ({ own, enemy }: LogEntry, index: number) =>
    html("p", {}, html("strong", {}, `Round ${index + 1}. `), own, html("span", {}, `Enemy: ${enemy}`));
  return {
    element,
    draw() {
      show(element, log().length);
      fill(element, log(), (entries) => entries.map(entry).reverse());
    },
  };
}
