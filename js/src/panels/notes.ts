// Explanations, each in a box of its own.
import type { Component } from "../component";
import { fill, html, show } from "../dom";

export function notes(texts: () => string[]): Component {
  const element = html("div", {
    class: "sb-notes sb-scrolls",
    role: "group",
    "aria-label": "Why",
    tabindex: 0,
  });
  return {
    element,
    draw() {
      show(element, texts().length);
      fill(element, texts(), (all) => all.map((text) => html("p", {}, text)));
    },
  };
}
