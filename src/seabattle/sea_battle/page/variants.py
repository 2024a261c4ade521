"""The rules that can be chosen in set-up: a fleet, and the variants V1 to V3."""

from dataclasses import replace

from seabattle.sea.errors import one_of
from seabattle.sea_battle.page.wire import Variant
from seabattle.sea_battle.rules import RUSSIAN, SEA_BATTLE, Rules

FLEETS = {"standard": SEA_BATTLE, "touching": Rules(touching=True), "russian": RUSSIAN}


def fleet_of(rules: Rules) -> str | None:
    """None for a board or fleet of the notebook's own, which the page does not offer to change."""
    return next((name for name, preset in FLEETS.items() if preset.layout_key == rules.layout_key), None)


def with_fleet(rules: Rules, name: str) -> Rules:
    preset = FLEETS[one_of(name, "The rules", FLEETS)]
    if preset.layout_key == rules.layout_key:
        return rules
    return replace(rules, rows=preset.rows, cols=preset.cols, fleet=preset.fleet, touching=preset.touching)


def variants_of(rules: Rules) -> list[Variant]:
    on: dict[Variant, bool] = {
        "salvo": rules.salvo,
        "named": rules.names_hits,
        "silent": rules.hides_sinkings,
    }
    return [variant for variant in on if on[variant]]


def with_variant(rules: Rules, variant: Variant, on: bool) -> Rules:
    """Silent sinkings combine with neither of the others, so the latest choice wins."""
    chosen = set(variants_of(rules)) - {variant}
    if on:
        chosen = {variant} if "silent" in (variant, *chosen) else chosen | {variant}
    announce = "hits" if "named" in chosen else "nothing" if "silent" in chosen else "sinkings"
    return replace(rules, salvo="salvo" in chosen, announce=announce)
