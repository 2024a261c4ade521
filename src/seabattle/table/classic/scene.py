"""What one seat of a Sea Battle table is shown."""

from seabattle.classic.game import Game
from seabattle.classic.rules import Rules
from seabattle.classic.view import View
from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea.waters import indices
from seabattle.table import wire
from seabattle.table.classic import news, overlays
from seabattle.table.classic.heat import heat
from seabattle.table.host import Json
from seabattle.table.table import Table


def scene(table: Table[Rules, Game], seat: int) -> Json:
    game, chair = table.game, table.seats[seat]
    mine, theirs = game.view(seat), game.view(1 - seat)
    own = sea(theirs, game.layouts[seat])
    enemy = sea(mine, game.layouts[1 - seat] if game.over else None)
    if (kind := chair.heatmap) and not game.over:
        aiming = (
            "Hard fires next at"
            if table.level == "hard" and not table.company
            else "In this position Hard would fire at"
        )
        own["heat"] = table.guarded(
            lambda: heat(kind, theirs, table.slow, f"own {seat}", f"{aiming} a ringed square.", table.bot)
        )
        note = "In your seat Hard would fire at a ringed square."
        enemy["heat"] = table.guarded(lambda: heat(kind, mine, table.slow, f"enemy {seat}", note, table.bot))
    return {
        "tutor": chair.tutor,
        "fireAgain": game.rules.fire_again,
        "status": news.status(game, seat, table.foe(seat), explain=chair.tips),
        "ending": news.ending(game, seat, table.foe(seat)) if game.over else None,
        "own": own,
        "enemy": enemy,
        "tips": (table.guarded(lambda: _tips(table, seat)) or []) if chair.tips else None,
    }


def sea(view: View, fleet: Layout | None = None) -> Json:
    """The sea that `view` looks at, with the ships afloat only if `fleet` is given."""
    sunk = {ship.name for ship in view.sunk}
    hits = sum(shot.result != "miss" for shot in view.history)
    return {
        "ships": wire.ships(fleet or view.sunk, sunk),
        "roster": wire.roster(view.rules, sunk),
        "marks": "".join(map(str, view.cells)),
        "latest": indices((shot.square for shot in view.history[-1:]), view.rules),
        "tally": f"{counted(len(view.history), 'shot')} · {counted(hits, 'hit')}",
        "heat": None,
    }


def _tips(table: Table[Rules, Game], seat: int) -> list[Json]:
    if table.phase == "setup":
        layout = table.game.layouts[seat]
        verdict = table.slow.get(f"hiding {seat}", overlays.hiding_verdict, table.rules, layout)
        return [overlays.hiding_tip(table.rules, layout, verdict)]
    return [] if table.game.over else overlays.battle_tips(table.game.view(seat))
