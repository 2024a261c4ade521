// Choosing the fleet, Salvo, named hits and silent sinkings, and firing a salvo.

import { type Component, when } from "../component";
import { button, html, set } from "../dom";
import type { Page } from "../page";
import { choice, text, toggle } from "../panels/controls";
import type { AnalyserSnapshot, SeaBattleSnapshot } from "../wire";
import { AIMED } from "./sea_battle_sea";

type WithRules = SeaBattleSnapshot | AnalyserSnapshot;
type Variant = SeaBattleSnapshot["variants"][number];

const VARIANTS: Record<Variant, { name: string; meaning: string }> = {
  salvo: {
    name: "Salvo",
    meaning: "a turn is one shot for each of your ships afloat, all fired together, and a hit earns no more.",
  },
  named: { name: "Named hits", meaning: "every hit says which ship it struck." },
  silent: { name: "Silent sinkings", meaning: "nobody is told of a sinking until a whole fleet is gone." },
};

export function sentence(variant: Variant): string {
  return `${VARIANTS[variant].name}: ${VARIANTS[variant].meaning}`;
}

export function fleetChoice(page: Page<WithRules>): Component {
  return choice("Fleet", {
    options: () => ["standard", "touching", "russian"],
    chosen: () => page.state.variant,
    choose: (value) => page.send({ do: "variant", value }),
    className: "sb-options",
  });
}

export function variantSwitches(page: Page<WithRules>, offered: Variant[]): Component[] {
  return offered.map((variant) => {
    const component = toggle(
      VARIANTS[variant].name,
      () => page.state.variants.includes(variant),
      (value) => page.send({ do: "switch variant", variant, value }),
    );
    set(component.element, { title: sentence(variant) });
    return component;
  });
}

/** In set-up both sides are told what is chosen. In battle, only why no ship leaves the list. */
export function variantNote(page: Page<SeaBattleSnapshot>): Component {
  return text(html("p", "sb-fine-print"), () => {
    const { phase, variant, variants } = page.state;
    const unpaid = variant === "standard" && variants.length ? " A win pays no points." : "";
    if (phase === "setup") return variants.map(sentence).join(" ") + unpaid;
    return phase === "battle" && variants.includes("silent") ? sentence("silent") : null;
  });
}

export function salvoButton(page: Page<SeaBattleSnapshot>): Component {
  const element = button("Fire salvo", () => page.send({ do: "salvo" }), "sb-primary");
  const draw = (): void => {
    const { enemy, salvoSize } = page.state;
    set(element, { "aria-disabled": !salvoSize || enemy.marks.split(AIMED).length - 1 < salvoSize });
  };
  return when(() => page.state.variants.includes("salvo"), { element, draw });
}
