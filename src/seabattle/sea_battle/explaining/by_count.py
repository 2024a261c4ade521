"""Hard and Expert score every square, and fire at the top."""

from dataclasses import replace

from seabattle.sea.heatmap import top_squares
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots import aiming
from seabattle.sea_battle.bots.expert import Expert, habit_chances
from seabattle.sea_battle.explaining.explanation import Explanation
from seabattle.sea_battle.odds.placement_counts import count_map, is_finishing
from seabattle.sea_battle.view import View

_UNSEEN_WHEN_ROUNDED = 0.001
_OVERTAKEN_BY = {
    "learnt habits": "you have tended to hide ships like those on {square}",
    "spread": "{square} is likelier to find a ship that the rest of the salvo would not",
    "short ships": "{square} is likelier to find a short ship, which is the hardest to find later",
    "grid": "{square} lies on the search grid, which leaves less sea to cover",
    "look-ahead": "starting at {square} finds the last ship in fewer shots on average",
}


def explain_hard(view: View) -> Explanation:
    heat, finishing = count_map(view), is_finishing(view)
    through = " through a hit" if finishing else ""

    def why_lower(square: Square, rival: Square) -> str:
        name = max(heat.by_ship, key=lambda ship: heat.by_ship[ship][square] - heat.by_ship[ship][rival])
        own = heat.by_ship[name]
        return (
            f"counted {heat.counts[rival]} to {square}'s {heat.counts[square]}: "
            f"the {name} adds {own[rival]} there, and {own[square]} on {square}"
        )

    rule = f"Hard counts the ways that each ship could lie{through} on each square, and fires at the most."
    if finishing and len(view.hits) > 1:
        rule += " A way counts once for each hit under it."
    if view.struck:
        rule += " A ship must cover the hits that named it, and no others."
    if view.hits and not finishing:
        rule = f"No ship through a hit can reach a square that is left to try, so it searches. {rule}"
    if view.aimed and not finishing:
        near = "cover" if view.rules.touching else "cover or touch"
        rule += f" To spread its salvo it leaves out, if it can, the ways that {near} an earlier aim."
    return Explanation(
        view, "Hard's count", heat.counts, heat.best, heat.by_ship, rule, why_lower, "count", "count"
    )


def explain_expert(expert: Expert, view: View) -> Explanation:
    """Each term is the score after one more step, so the last is the final score."""
    plain, learnt = habit_chances(view, ()), habit_chances(view, expert.fleets_seen(view.rules))
    if plain is None or learnt is None:
        hard = explain_hard(view)
        return replace(
            hard, rule=f"The layouts cannot be counted here, so Expert aims as Hard does. {hard.rule}"
        )
    odds, steps = aiming.aim_steps(view, plain).probability, aiming.aim_steps(view, learnt)
    names = "odds", "learnt habits", "spread", "short ships", "grid", "look-ahead"
    terms = {name: array.reshape(view.rules.shape) for name, array in zip(names, (odds, *steps), strict=True)}
    if not view.aimed:
        del terms["spread"]

    def why_lower(square: Square, rival: Square) -> str:
        chances = f"{terms['odds'][rival]:.1%} to {square}'s {terms['odds'][square]:.1%}"
        # The step after which the rival was behind for good.
        level_until = [
            at for at, term in enumerate(terms.values()) if term[rival] >= term[square] * (1 - 1e-9)
        ]
        if not level_until or level_until[-1] == len(terms) - 1:
            barely = terms["odds"][square] - terms["odds"][rival] < _UNSEEN_WHEN_ROUNDED
            return f"was {'very slightly ' if barely else ''}less likely to hit: {chances}"
        return f"had {chances}, but {_OVERTAKEN_BY[list(terms)[level_until[-1] + 1]].format(square=square)}"

    rule = "Expert scores a square by its true probability, raised where a shot would shorten the search."
    if view.hits:
        wounded = "Once it has a hit" if view.rules.hides_sinkings else "With a ship wounded"
        rule = f"{wounded}, Expert fires at the likeliest square, given what it has learnt."
    scores = terms["look-ahead"]
    best = top_squares(scores, view.targets)
    return Explanation(view, "Expert's score", scores, best, terms, rule, why_lower, "percent", "score")
