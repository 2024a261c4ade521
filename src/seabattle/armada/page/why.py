"""The numbers behind one round of the admiral's shots."""

from seabattle.armada.game import Game
from seabattle.armada.odds.tracker import forecast
from seabattle.armada.page.scene import heat, own_sea
from seabattle.play.kind import WhyThere
from seabattle.play.seat import Mover
from seabattle.play.why import unknown_mover
from seabattle.sea.board_rules import indices
from seabattle.sea.errors import listed


def explain_move(game: Game, seat: int, number: int, mover: Mover) -> WhyThere:
    """The admiral's own belief holds its sonar answers, so it is kept back until the end."""
    views = game.views_by_round()[number]
    belief = forecast(views[seat]) if game.over else forecast(views[1 - seat], own=True)
    shots = game.view(1 - seat).reports[number].incoming
    chances = listed(f"{belief.chances[square]:.0%} on {square}" for square, _ in shots)
    if mover.level is None:
        use = unknown_mover(mover)
    elif hasattr(mover.level.bot, "plans"):
        use = f"{mover.level.title} also values what a shot tells it, and may know more from its sonar."
    else:
        use = f"{mover.level.title} does not aim by this map."
    known = "all that the enemy knew" if game.over else "the enemy's earlier shots"
    note = f"Before round {number + 1}, {'with' if game.over else 'without'} any sonar of the enemy's."
    then = own_sea(views[1 - seat])
    then.heat, then.aims = heat(belief, note), indices([square for square, _ in shots], game.rules)
    odds = (
        f"Going by {known}, the probability of a hit was {chances}." if shots else "The enemy fired no shot."
    )
    return WhyThere(lambda: belief, then, f"{odds} {use} After the game, Review gives its reasons.")
