"""How a review grades Armada's top tip, what each tip is worth to Medium, and whether a ping ever pays."""

from typing import NamedTuple

import numpy as np

import seabattle as sb
from seabattle import armada
from seabattle.armada import Fire, Move, Sonar, bots
from seabattle.armada.bots import TIPS
from seabattle.armada.bots.valuation import HARD_PRICES, orders_of
from seabattle.armada.odds.belief import BLOCKS, NEIGHBOURS
from seabattle.armada.odds.tracker import about_enemy, track_basic
from seabattle.armada.rules import SQUARES, index_of
from seabattle.sea.chance import margin
from tests.support.admirals import fleet_of, follows_the_top_tip, played, score
from tests.support.plain_tracker import tracker

PAIRS, OPENING_PAIRS = 2000, 400
HUNTS = {"Medium": (bots.medium, 600), "Hard": (bots.hard, 220)}
# The hunter never moves, and no shot ever reaches it, so every hunt is played to its end.
HUNTER, HARMLESS = "A1-D1 A3-C3 A6-B6 A8-B8", [Fire("H1"), Fire("H2"), Fire("H3")]
STRONG_LEAD = 0.45


class Position(NamedTuple):
    round: int
    afloat: int
    best: float
    """The highest probability of a fresh hit."""
    bits: float
    """What the best ping would tell."""


KINDS = {
    "round 1": lambda at: at.round == 1,
    "best square under 15%": lambda at: at.best < 0.15,
    "best square 15 to 30%": lambda at: at.round > 1 and 0.15 <= at.best < 0.3,
    "best square 30 to 45%": lambda at: at.best >= 0.3,
    "one ship left": lambda at: at.afloat == 1,
    "a ping would tell over 2 bits": lambda at: at.round > 1 and at.bits > 2,
}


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


class HuntsTheWounded(bots.RulesOfThumb):
    """Medium's own rule for U3 waits for a hit where it has just missed, and it hardly ever fires there.

    This one also takes fire that turns up on a new square as a ship that has just moved.
    """

    def _promise(self, view):
        promise = super()._promise(view)
        fires = {at for r in view.reports[-2:-1] for at, result in r.shots if result in ("hit", "burning")}
        for square, result in view.reports[-1].shots if view.reports else ():
            if result == "burning" and square not in fires | view.wreckage:
                promise += NEIGHBOURS[index_of(square)] * (promise > 0)
        return promise


def hard_opening(*, ping):
    """Hard, held in round 1 to its best plan with a ping, or to its best without."""

    def play(view, rng):
        plans = map(orders_of, bots.hard.valuation(view).drawn_plans(rng))
        return next(p for p in plans if view.round > 1 or any(isinstance(o, Sonar) for o in p) == ping)

    return play


def ping_and_shot(coming):
    """The pair that Hard's prices rate highest. A shot inside the block counts only for its hit."""
    shot_bit, sonar_bit = HARD_PRICES
    shots = np.where(coming.open, coming.hit + shot_bit * coming.shot_bits * (1 - BLOCKS), -np.inf)
    worths = sonar_bit * coming.sonar_bits[:, None] + shots  # centres × targets
    centre, target = np.unravel_index(worths.round(9).argmax(), worths.shape)
    return [Sonar(SQUARES[centre]), Fire(SQUARES[target])]


def hunt(game, known, quarry, seed, *, ping=False):
    """Fires by Hard's tracker to the end, after one ping if asked. Yields the tracker before each round."""
    while not game.over:
        yield known
        coming, rng = known.outcomes, np.random.default_rng([seed, game.round])
        moves = [order for order in quarry(game.view(1), rng) if isinstance(order, Move)]
        game.send(1, [*moves, *HARMLESS][:3])
        salvo = tracker("never", lambda _, hit=coming.hit: hit.reshape(8, 8))
        game.send(0, ping_and_shot(coming) if ping else salvo(game.view(0), rng))
        ping = False
        if not game.over:
            known = known.after(about_enemy(game.view(0))[-1])


def rounds_saved(quarry, seed):
    """Each position with no strong lead, and how much sooner the hunt ends after a ping there."""
    game = armada.Game(armada.RULES, HUNTER, fleet_of(quarry, np.random.default_rng(seed)))
    pinged = []
    for known in hunt(game, track_basic(()), quarry, seed):
        coming = known.outcomes
        if coming.hit.max() < STRONG_LEAD:
            branch = game.copy()
            list(hunt(branch, known, quarry, seed, ping=True))
            at = Position(game.round, len(game.view(0).afloat), coming.hit.max(), coming.sonar_bits.max())
            pinged.append((at, len(branch.moves)))
    return [(at, len(game.moves) - length) for at, length in pinged]


def summary(hunts, is_of_kind):
    """Positions of one hunt share its luck, so the interval counts hunts."""
    by_hunt = [[saved for at, saved in each if is_of_kind(at)] for each in hunts]
    totals, counts = np.array([(sum(saved), len(saved)) for saved in by_hunt]).T
    mean = totals.sum() / counts.sum()
    return f"{mean:+.2f} ± {margin(totals - mean * counts) / counts.mean():.2f} in {counts.sum()} positions"


def match(title, first, second, pairs):
    scores = [paired_score(first, second, seed) for seed in range(pairs)]
    print(f"{title}: {np.mean(scores):.1%} ± {margin(scores):.1%}", flush=True)


def grade_the_top_tip(games=25):
    """Rounds of one game are alike, so the interval counts games."""
    levels = bots.easy, bots.medium, bots.hard, bots.expert
    by_level = [[played(follows_the_top_tip, level, seed) for seed in range(games)] for level in levels]
    grades = [[each.grade for each in sb.review(game).rounds] for own in by_level for game in own]
    counts = np.array([len(game) for game in grades])
    for wanted in ["best"], ["best", "good"]:
        totals = np.array([sum(grade in wanted for grade in game) for game in grades])
        share = totals.sum() / counts.sum()
        doubt = margin(totals - share * counts) / counts.mean()
        print(f"The top tip is {' or '.join(wanted)} in {share:.1%} ± {doubt:.1%} of {counts.sum()} rounds")
    clean = sum(set(game) <= {"best", "good"} for game in grades)
    print(f"No round is worse in {clean} of {len(grades)} games. If in all, the 95% bound is 1 - 3 / games")
    print("Its score against each level:", *(f"{np.mean(list(map(score, own))):.0%}" for own in by_level))


if __name__ == "__main__":
    grade_the_top_tip()
    for name, (quarry, count) in HUNTS.items():
        hunts = [rounds_saved(quarry, seed) for seed in range(count)]
        for kind, test in KINDS.items():
            print(
                f"Rounds saved by a ping against {name}'s dodges, {kind}: {summary(hunts, test)}", flush=True
            )
    match(
        "Hard with and without an opening ping",
        hard_opening(ping=True),
        hard_opening(ping=False),
        OPENING_PAIRS,
    )
    for kind in TIPS:
        match(f"Medium with and without {kind}", bots.medium, bots.RulesOfThumb(without=kind), PAIRS)
    match("Medium with a wider rule for wounded, against Medium", HuntsTheWounded(), bots.medium, PAIRS)
