// A slim bar with the player's probability of winning.
import type { Component } from "../component";
import { html, set, show, write } from "../dom";
import { isPending } from "../state";
import type { Pending, WinChance } from "../wire";

/** A game that is still going on is never shown as certain. */
function inPercent(chance: number): string {
  return chance < 0.005 ? "under 1%" : chance >= 0.995 ? "over 99%" : `${Math.round(100 * chance)}%`;
}

export function winBar(latest: () => WinChance | Pending | null): Component {
  const figure = html("strong");
  const share = html("span", { style: "width:50%" });
  const bar = html(
    "div",
    { class: "sb-win-track", role: "meter", "aria-label": "Probability of winning" },
    share,
  );
  const element = html(
    "div",
    "sb-win-bar",
    html("div", {}, "Probability that you win: ", figure),
    bar,
    html("div", "sb-fine-print", "An estimate, if both play as Hard does from here."),
  );
  let known: number | null = null;
  return {
    element,
    draw() {
      const sent = latest();
      show(element, sent);
      // The last figure stays while the next is worked out, so that the bar slides and never blinks.
      if (!isPending(sent)) known = sent?.chance ?? null;
      const words = known === null ? "…" : inPercent(known);
      const percent = Math.round(100 * (known ?? 0.5));
      write(figure, words);
      set(share, { style: `width:${percent}%` });
      set(bar, { "aria-valuenow": percent, "aria-valuetext": words, "aria-busy": isPending(sent) });
    },
  };
}
