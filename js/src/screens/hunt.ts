// The hunt: one sea, and nobody firing back.

import { nameOf } from "../board/squares";
import { type Component, group, when } from "../component";
import { button, fill, html, set } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { heatmapChoice, Sheet, text } from "../panels/controls";
import { countRequest } from "../panels/counts";
import { endingCard } from "../panels/ending";
import { PENCIL_RULE, Pencil } from "../panels/pencil";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import { TipsPanel } from "../panels/tips";
import { helpToggles } from "../panels/toolbar";
import type { HuntSnapshot } from "../wire";
import { seaBattleScene, UNFIRED } from "./sea_battle_sea";

export function huntScreen(page: Page<HuntSnapshot>): Screen {
  const unfired = (square: number) => page.state.enemy.marks[square] === UNFIRED;
  const hunting = () => !page.state.over;
  const tips = new TipsPanel(() => page.state.tips, page.draw);
  const pencil = new Pencil(page, unfired);
  const sea = new SeaPanel("Enemy waters", page.state, {
    sea: () => page.state.enemy,
    scene() {
      const scene = seaBattleScene(page.state.enemy, page.state, hunting() ? "unfired" : "water");
      scene.use = (square) => (hunting() && unfired(square) ? "fire" : null);
      return pencil.over(tips.over(scene, "enemy", page.state));
    },
    count: countRequest(page, "enemy"),
    input: {
      choose: (square, repeat) =>
        repeat || !hunting() || page.send({ do: "fire", square: nameOf(square, page.state) }),
    },
  });
  pencil.listenTo(sea);
  const own = () => page.state.record;
  const draw = frame(page, {
    title: "Hunt",
    controls: [when(hunting, group(html("div", "sb-slot"), [helpToggles(page)]))],
    folds: [new Sheet("Rules", [html("ul", {}, ...ruleLines(page.state))])],
    actions: [
      group(html("div", "sb-actions"), [
        when(
          () => own() && hunting(),
          button("Give up", () => page.send({ do: "resign" })),
        ),
        when(
          () => !hunting(),
          button("Review", () => page.send({ do: "replay" })),
        ),
        when(
          () => own() && !hunting(),
          button("New hunt", () => page.send({ do: "new" }), "sb-primary"),
        ),
      ]),
    ],
    main: [
      sea,
      group(html("div", "sb-side"), [
        text(html("strong"), () => (own()?.title !== "Hunt" && hunting() ? own()?.title : null)),
        endingCard(page, [figures(page), copyResult(page)]),
        text(html("p"), () => own()?.standing),
        when(
          hunting,
          group(html("div", "sb-slot"), [
            roster("Enemy ships left", () => page.state.enemy.roster),
            heatmapChoice(
              () => page.state.match,
              (value) => page.send({ do: "heatmap", value }),
            ),
            tips,
            when(() => !page.state.tips, figures(page)),
            when(() => !page.state.tips, html("p", "sb-fine-print", PENCIL_RULE)),
          ]),
        ),
      ]),
    ],
  });
  return {
    draw() {
      set(sea.board.element, { "data-lit": hunting() });
      draw();
    },
    focus: () => sea.board.focus(),
  };
}

function figures(page: Page<HuntSnapshot>): Component {
  const element = html("dl", "sb-figures");
  const draw = () =>
    fill(element, [...page.state.figures, ...(page.state.record?.figures ?? [])], (all) =>
      all.flatMap(({ name, value, meaning }) => [
        html("dt", {}, name),
        html("dd", "sb-value", value),
        html("dd", {}, meaning),
      ]),
    );
  return { element, draw };
}

/** Without HTTPS there is no clipboard, so then the result is shown to be copied by hand. */
function copyResult(page: Page<HuntSnapshot>): Component {
  const shared = () => page.state.record?.shared ?? "";
  const box = html("textarea", { readonly: true, rows: 3, "aria-label": "Your result", hidden: true });
  const byHand = (): void => {
    box.hidden = false;
    box.value = shared();
    box.select();
    page.say("Your result is selected. Copy it with the keyboard or the menu.");
  };
  const copy = button("Copy result", () => {
    if (!navigator.clipboard) return byHand();
    navigator.clipboard
      .writeText(shared())
      .then(() => page.say("Your result is copied. It gives no square away."), byHand);
  });
  return when(
    shared,
    group(html("div", "sb-slot"), [copy, box], () => {
      if (box.value !== shared()) box.hidden = true;
    }),
  );
}

function ruleLines({ match }: HuntSnapshot): HTMLElement[] {
  return [
    "Sink the whole hidden fleet in as few shots as you can. Nobody fires back.",
    `Ships lie across or down, and ${match.touching ? "may touch but not overlap" : "never touch, not even at a corner"}.`,
    "Fire at any square. A splash is a miss and a fire is a hit.",
    "Par is the number of shots that the computer's Hard level takes on the same fleet, on average.",
    PENCIL_RULE,
    "Keyboard: Tab to the board, move with the arrows, and fire with Enter or Space.",
  ].map((line) => html("li", {}, line));
}
