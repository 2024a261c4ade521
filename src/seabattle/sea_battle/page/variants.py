"""The rules that can be chosen in set-up."""

from seabattle.sea_battle.rules import RUSSIAN, SEA_BATTLE, Rules

VARIANTS = {"standard": SEA_BATTLE, "touching": Rules(touching=True), "russian": RUSSIAN}


def variant_of(rules: Rules) -> str | None:
    """None for a board or fleet of the notebook's own, which the page does not offer to change."""
    return next((name for name, variant in VARIANTS.items() if variant.sea == rules.sea), None)
