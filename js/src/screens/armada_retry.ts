// One of the worst rounds of a game of Armada, to plan again.
import { group, when } from "../component";
import { button, html, set } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { text } from "../panels/controls";
import { ordersStrip } from "../panels/orders";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import type { Side } from "../state";
import type { RetrySnapshot } from "../wire";
import { Planners } from "./armada_plan";
import { armadaScene } from "./armada_sea";
import { withFirstTry, withShots } from "./shots";

export function armadaRetryScreen(page: Page<RetrySnapshot>): Screen {
  const planners = new Planners(page);
  const panel = (side: Side, label: string) => {
    const sea = new SeaPanel(label, page.state, {
      sea: () => page.state[side],
      scene() {
        const scene = planners[side].overlay(
          armadaScene(page.state[side], page.state, side === "own" ? "water" : "unfired"),
        );
        const tried = side === "enemy" ? page.state.firstTry : [];
        return withFirstTry(withShots(scene, page.state[side], page.state, "better"), tried, page.state);
      },
      input: planners[side],
    });
    sea.element.classList.add(`sb-${side}`);
    return sea;
  };
  const enemy = panel("enemy", "Enemy waters");
  const send = button("Send orders", () => page.send({ do: "send" }), "sb-primary");
  const drawParts = frame(page, {
    title: "Retry",
    actions: [
      group(html("div", "sb-actions"), [
        when(() => page.state.orders.open, send),
        button("Next", () => page.send({ do: "next" })),
      ]),
    ],
    strip: [ordersStrip(page, [planners.enemy.tools()])],
    main: [
      panel("own", "Your fleet"),
      enemy,
      group(html("div", "sb-side"), [
        text(html("strong"), () => page.state.heading),
        roster("Enemy ships left", () => page.state.enemy.roster),
      ]),
    ],
  });
  return {
    draw() {
      if (!page.state.orders.open) planners.putDown();
      set(page.root, {
        "data-right": page.state.right ?? null,
        "data-front": planners.own.picked ? "own" : "enemy",
      });
      drawParts();
    },
    focus: () => enemy.board.focus(),
  };
}
