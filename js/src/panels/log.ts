// What happened in each round, the latest first.
import { fill, html, show } from "../dom";
import type { ArmadaState } from "../screens/armada_wire";

export class Log {
  readonly element = html("div", {
    class: "sb-log sb-scrolls",
    role: "group",
    "aria-label": "Log of rounds",
    tabindex: 0,
  });

  draw(log: ArmadaState["log"]): void {
    show(this.element, log.length);
    fill(this.element, log, () =>
      log
        .map(({ own, enemy }, index) =>
          html("p", {}, html("strong", {}, `Round ${index + 1}. `), own, html("span", {}, `Enemy: ${enemy}`)),
        )
        .reverse(),
    );
  }
}
