"""What each of Armada's tips is worth to Medium, and what a ping is worth to a player with the forecast."""

import numpy as np

import seabattle as sb
from seabattle import armada
from seabattle.armada import Fire, Move, Sonar, bots
from seabattle.armada.bots.rules_of_thumb import TIPS
from seabattle.armada.odds.evidence import about_enemy
from seabattle.armada.odds.geometry import BLOCKS, SQUARES
from seabattle.armada.odds.tracker import track
from seabattle.sea.chance import margin
from tests.support.admirals import fleet_of, score
from tests.support.plain_tracker import tracker

PAIRS = 2200
HUNTS = {"Medium": (bots.medium, 600), "Hard": (bots.hard, 150)}
# The hunter never moves, and no shot ever reaches it, so every hunt is played to its end.
HUNTER, HARMLESS = "A1-D1 A3-C3 A6-B6 A8-B8", [Fire("H1"), Fire("H2"), Fire("H3")]
BANDS = {"best square under 15%": 0.15, "15 to 30%": 0.3, "30 to 45%": 0.45}


def paired_score(first, second, seed):
    """The bots swap seats, while each seat keeps its fleet and its random numbers."""
    scores = []
    for seated in (first, second), (second, first):
        rngs = [np.random.default_rng([seed, seat]) for seat in range(2)]
        game = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, rng) for rng in rngs))
        while not game.over:
            for seat, bot in enumerate(seated):
                game.send(seat, bot(game.view(seat), rngs[seat]))
        scores.append(score(game))
    return (scores[0] + 1 - scores[1]) / 2


def hunt(game, known, quarry, seed, *, ping=False):
    """Fires by the forecast to the end, after one ping if asked. Yields the tracker before each round."""
    while not game.over:
        yield known
        coming, rng = known.outcomes, np.random.default_rng([seed, game.round])
        moves = [order for order in quarry(game.view(1), rng) if isinstance(order, Move)]
        game.send(1, [*moves, *HARMLESS][:3])
        if ping:
            centre = np.argmax(coming.sonar_bits.round(9))
            outside = np.argmax(np.where(coming.open, coming.hit - BLOCKS[centre], -np.inf))
            game.send(0, [Sonar(SQUARES[centre]), Fire(SQUARES[outside])])
        else:
            game.send(0, tracker("never", lambda _, hit=coming.hit: hit.reshape(8, 8))(game.view(0), rng))
        ping = False
        if not game.over:
            known = known.after(about_enemy(game.view(0))[-1])


def rounds_saved(quarry, seed):
    """For each position with no strong lead: its kind, and how much sooner the hunt ends after a ping."""
    game = armada.Game(armada.RULES, HUNTER, fleet_of(quarry, np.random.default_rng(seed)))
    pinged = []
    for known in hunt(game, track(()), quarry, seed):
        if band := next((name for name, top in BANDS.items() if known.outcomes.hit.max() < top), None):
            branch = game.copy()
            list(hunt(branch, known, quarry, seed, ping=True))
            pinged.append(("round 1" if game.round == 1 else band, len(branch.moves)))
    return [(kind, len(game.moves) - length) for kind, length in pinged]


def summary(by_hunt):
    """Positions of one hunt share its luck, so the interval counts hunts."""
    totals, counts = np.array([(sum(saved), len(saved)) for saved in by_hunt]).T
    mean = totals.sum() / counts.sum()
    return f"{mean:+.2f} ± {margin(totals - mean * counts) / counts.mean():.2f} in {counts.sum()} positions"


if __name__ == "__main__":
    for kind in TIPS:
        scores = [paired_score(bots.medium, bots.RulesOfThumb(without=kind), seed) for seed in range(PAIRS)]
        print(f"Medium with and without {kind}: {np.mean(scores):.1%} ± {margin(scores):.1%}", flush=True)
    for name, (quarry, count) in HUNTS.items():
        hunts = [rounds_saved(quarry, seed) for seed in range(count)]
        for kind in "round 1", *BANDS:
            by_hunt = [[saved for found, saved in each if found == kind] for each in hunts]
            print(f"Rounds saved by a ping against {name}'s dodges, {kind}: {summary(by_hunt)}", flush=True)
