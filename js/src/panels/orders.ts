// The round, the points left, and the orders planned so far.
import { nameOf } from "../board/squares";
import { type Component, group } from "../component";
import { button, fill, html, set } from "../dom";
import type { Page } from "../page";
import type { ArmadaSnapshot, PlannedOrder } from "../wire";
import { text } from "./controls";
import { Countdown } from "./countdown";

export function ordersStrip(page: Page<ArmadaSnapshot>, tools: Component): Component {
  const pips = html("span", { class: "sb-pips", "aria-hidden": true });
  const orders = html("div", { class: "sb-orders", role: "group", "aria-label": "Planned orders" });

  const chip = ({ kind, label, square, ship, direction }: PlannedOrder): HTMLElement => {
    const details = kind === "move" ? { ship, direction } : { square: nameOf(square, page.state) };
    const element = button(label, () => page.send({ do: "unorder", kind, ...details }), "sb-chip");
    set(element, { "aria-label": `Remove ${label}` });
    return element;
  };
  const parts = [
    text(html("strong", "sb-round"), () => `Round ${page.state.round} of ${page.state.rounds}`),
    new Countdown(page),
    pips,
    text(
      html("span", "sb-points"),
      () => `${page.state.pointsLeft} point${page.state.pointsLeft === 1 ? "" : "s"} left`,
    ),
    tools,
    orders,
  ];
  return group(html("div", "sb-strip"), parts, () => {
    const { points, pointsLeft, plan } = page.state;
    fill(pips, pointsLeft, () =>
      Array.from({ length: points }, (_, pip) => html("i", pip < pointsLeft ? "sb-unspent" : "")),
    );
    fill(orders, plan, () => plan.map(chip));
  });
}
