// The round, the points left, and the orders planned so far.
import { nameOf } from "../board/squares";
import { button, fill, html, set, write } from "../dom";
import type { Page } from "../page";
import type { ArmadaState, Order } from "../screens/armada_wire";
import { Countdown } from "./countdown";

export class OrdersStrip {
  readonly element: HTMLElement;
  private readonly round = html("strong", "sb-round");
  private readonly clock = new Countdown();
  private readonly pips = html("span", { class: "sb-pips", "aria-hidden": true });
  private readonly points = html("span", "sb-points");
  private readonly orders = html("div", {
    class: "sb-orders",
    role: "group",
    "aria-label": "Planned orders",
  });

  constructor(
    private readonly page: Page<ArmadaState>,
    tools: HTMLElement,
  ) {
    this.element = html(
      "div",
      "sb-strip",
      this.round,
      this.clock.element,
      this.pips,
      this.points,
      tools,
      this.orders,
    );
  }

  draw(): void {
    const { round, rounds, points, pointsLeft, plan } = this.page.state;
    this.clock.draw(this.page.state.clock);
    write(this.round, `Round ${round} of ${rounds}`);
    write(this.points, `${pointsLeft} point${pointsLeft === 1 ? "" : "s"} left`);
    fill(this.pips, pointsLeft, () =>
      Array.from({ length: points }, (_, pip) => html("i", pip < pointsLeft ? "sb-unspent" : "")),
    );
    fill(this.orders, plan, () => plan.map((order) => this.chip(order)));
  }

  private chip(order: Order): HTMLElement {
    const where = order.kind === "move" ? {} : { square: nameOf(order.square, this.page.state) };
    const chip = button(order.label, () => this.page.send({ do: "unorder", ...order, ...where }), "sb-chip");
    set(chip, { "aria-label": `Remove ${order.label}` });
    return chip;
  }
}
