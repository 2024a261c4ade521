// The round, the points left, and the orders planned so far.
import { nameOf } from "../board/squares";
import { type Component, group } from "../component";
import { button, fill, html, set } from "../dom";
import type { Page } from "../page";
import type { Planner } from "../screens/armada_plan";
import type { PlannedOrder } from "../wire";
import { text } from "./controls";

export function ordersStrip(page: Page<Planner>, tools: Component[]): Component {
  const pips = html("span", { class: "sb-pips", "aria-hidden": true });
  const orders = html("div", { class: "sb-orders", role: "group", "aria-label": "Planned orders" });

  const chip = ({ kind, label, square, ship, direction }: PlannedOrder): HTMLElement => {
    const details = kind === "move" ? { ship, direction } : { square: nameOf(square, page.state) };
    const element = button(label, () => page.send({ do: "unorder", kind, ...details }), "sb-chip");
    set(element, { "aria-label": `Remove ${label}` });
    return element;
  };
  const parts = [
    text(html("strong", "sb-round"), () => `Round ${page.state.orders.round} of ${page.state.orders.rounds}`),
    pips,
    text(
      html("span", "sb-points"),
      () => `${page.state.orders.pointsLeft} point${page.state.orders.pointsLeft === 1 ? "" : "s"} left`,
    ),
    ...tools,
    orders,
  ];
  return group(html("div", "sb-strip"), parts, () => {
    const { points, pointsLeft, plan } = page.state.orders;
    fill(pips, pointsLeft, () =>
      Array.from({ length: points }, (_, pip) => html("i", pip < pointsLeft ? "sb-unspent" : "")),
    );
    fill(orders, plan, () => plan.map(chip));
  });
}
