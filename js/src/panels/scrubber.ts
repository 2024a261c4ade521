// A slider and buttons that step through a game or a list of positions.
import type { Component } from "../component";
import { button, html, set, write } from "../dom";
import type { Page } from "../page";
import type { Snapshot } from "../wire";

type Stepped = Snapshot & { step: number };

export function stepButtons(page: Page<Stepped>, last: () => number): Component {
  const start = button("Start", () => page.send({ do: "go", value: 0 }));
  const next = button("Next", () => page.send({ do: "by", value: 1 }), "sb-repeats");
  return {
    element: html(
      "div",
      "sb-actions",
      start,
      button("Back", () => page.send({ do: "by", value: -1 }), "sb-repeats"),
      next,
      button("End", () => page.send({ do: "go", value: last() })),
    ),
    draw() {
      const atEnd = page.state.step === last();
      start.classList.toggle("sb-primary", atEnd);
      next.classList.toggle("sb-primary", !atEnd);
    },
  };
}

export interface Scrubber extends Component {
  slider: HTMLInputElement;
  /** As if the slider had been dragged there. */
  seek(step: number): void;
}

export function scrubber(page: Page<Stepped>, last: () => number, words: () => string): Scrubber {
  const slider = html("input", { type: "range", min: 0, "aria-label": "Move" });
  const place = html("span");
  let seeking = false;
  // One request at a time, so that a fast drag does not leave the kernel a queue to work through.
  const seek = (): void => {
    if (seeking) return;
    const value = Number(slider.value);
    seeking = true;
    page.send({ do: "go", value }, () => {
      seeking = false;
      if (Number(slider.value) !== value) seek();
    });
  };
  slider.addEventListener("input", seek);
  return {
    slider,
    seek(step) {
      slider.value = String(step);
      seek();
    },
    element: html("div", "sb-scrubber", slider, place),
    draw() {
      set(slider, { max: last(), "aria-valuetext": words() });
      if (!seeking) slider.value = String(page.state.step);
      write(place, words());
    },
  };
}
