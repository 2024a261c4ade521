"""Expert's aim, hiding and learning. It takes about an hour on two cores.

`python -m tests.benchmarks.bench_expert 0.1 uniform habits` plays a tenth of the games, in just those parts.
"""

import sys
import time

import numpy as np
from loky import get_reusable_executor

import seabattle as sb
from seabattle.sea.board import placements
from seabattle.sea.chance import margin, pick
from seabattle.sea.dealing import deal
from seabattle.sea_battle.bots import sink
from seabattle.sea_battle.evaluation.batch import hard_shots
from seabattle.sea_battle.expert import aim_map, hiding_weights
from seabattle.sea_battle.game import after_shot
from tests.benchmarks.timing import in_ms
from tests.support.positions import positions, rim_fleets
from tools.find_hiding import CORNERS, RIM

RULES, EXPERT = sb.SEA_BATTLE, sb.bots.Expert()
WEIGHTS = {"the rim": RIM, "the corners": CORNERS, "Expert's own weights": hiding_weights(RULES)}
TABLE, EMPTY = placements(RULES), sb.View(RULES)
SIDE, END = TABLE.side_gap, TABLE.end_gap


def weighted(weights):
    return lambda rng: sb.Layout(RULES, tuple(deal(RULES, rng, 1.0 * weights)))


def packed(rng):
    """A fleet within 5×7 or 6×7 squares, anywhere on the board."""
    rows, cols = rng.permutation([rng.integers(5, 7), 7]).tolist()
    corner = rng.integers([11 - rows, 11 - cols])
    ships = sb.Layout.random(sb.Rules(rows=rows, cols=cols), rng)
    moved = [[sb.Square(*(corner + ship.squares[end]).tolist()) for end in (0, -1)] for ship in ships]
    return sb.Layout.parse(" ".join(f"{first}-{last}" for first, last in moved), RULES)


def spread(rng):
    """Of 20 uniform fleets, the one whose two nearest ships are furthest apart."""

    def nearest(fleet):
        middles = np.array([np.mean(ship.squares, axis=0) for ship in fleet])
        return np.linalg.norm(middles[:, None] - middles, axis=2)[np.triu_indices(len(middles), 1)].min()

    return max((sb.Layout.random(RULES, rng) for _ in range(20)), key=nearest)


TUNED_ON = {
    "rim only": weighted(SIDE == 0),
    "rim ×10": weighted(1 + 9 * (SIDE == 0)),
    "rim ×3": weighted(RIM),
    "small ships on the rim": weighted((SIDE == 0) | (TABLE.length > 3)),
    "corners ×30": weighted(1 + 29 * (SIDE + END == 0)),
    "never on the rim": weighted(np.minimum(SIDE, END) > 0),
    "left half": weighted(TABLE.right <= 5),
    "packed": packed,
    "Expert's own": weighted(hiding_weights(RULES)),
}
HELD_OUT = {
    "ends on the rim ×10": weighted(1 + 9 * ((END == 0) & (SIDE > 0))),
    "all down": weighted(~TABLE.across),
    "large ships on the rim": weighted((SIDE == 0) | (TABLE.length < 4)),
    "top and bottom three rows": weighted((TABLE.bottom <= 3) | (TABLE.top >= 7)),
    "spread": spread,
}
HIDERS = TUNED_ON | HELD_OUT


def aiming_by(weights):
    return lambda view, rng: pick(aim_map(view, weights).best, rng)


SHOOTERS = {"Expert": EXPERT, "Expert with no belief": aiming_by(np.ones(len(TABLE)))}


def shots(bot, fleet, rng):
    return len(sink(bot, RULES, fleet, rng).history)


def duel(shooter, seed):
    """Both on one uniform fleet, Hard on Expert's fleet, and whether Expert wins the whole game."""
    rng = np.random.default_rng(seed)
    uniform, hidden = sb.Layout.random(RULES, rng), EXPERT.hide(RULES, rng)
    seat = seed % 2
    runs = {
        seat: sink(SHOOTERS[shooter], RULES, uniform, rng),
        1 - seat: sink(sb.bots.hard, RULES, hidden, rng),
    }
    game = sb.Game(RULES, *((hidden, uniform) if seat == 0 else (uniform, hidden)))
    while not game.over:  # Neither bot's shots depend on the other's, so the solo runs can be replayed.
        game.fire(runs[game.turn].history[len(game.view(game.turn).history)].square)
    return (
        len(runs[seat].history),
        shots(sb.bots.hard, uniform, rng),
        len(runs[1 - seat].history),
        game.winner == seat,
    )


def hunted(name, seed):
    rng = np.random.default_rng(seed)
    return shots(aiming_by(WEIGHTS[name]), EXPERT.hide(RULES, rng), rng)


def shots_and_luck(seed):
    """The shots for a uniform fleet, then sums of hits less their exact probability, each of mean zero."""
    view, fleet, luck = EMPTY, sb.Layout.random(RULES, np.random.default_rng(seed)), np.zeros((2, 5, 2))
    while view.afloat:
        # The first of tied squares is as good against a uniform fleet, and lets games share their openings.
        square, odds = EXPERT.heatmap(view).best[0], sb.exact_map(view)
        at_stake = 1 if view.hits else np.count_nonzero(odds.chances)
        shortest = min(kind.length for kind in view.afloat)
        for ship in fleet:
            if ship.name in (kind.name for kind in view.afloat):
                surprise = (square in ship.squares) - odds.by_ship[ship.name][square] / odds.layouts
                luck[int(bool(view.hits)), len(view.afloat) - 1, int(ship.length == shortest)] += (
                    surprise * at_stake
                )
        view = after_shot(view, fleet, square)
    return len(view.history), *luck.ravel()


def against(hider, seed):
    """Expert's shots for one of this hider's fleets, and Hard's mean for the same fleet."""
    rng = np.random.default_rng(seed)
    fleet = HIDERS[hider](rng)
    return shots(EXPERT, fleet, rng), hard_shots(EMPTY, [fleet] * 8, rng).mean()


def worst_fleet(shooter, fleets):
    """Drop the quicker half of the fleets until one is left, then measure that one afresh."""
    rng, bot = np.random.default_rng(0), SHOOTERS[shooter]
    totals = dict.fromkeys(fleets, 0)
    while len(totals) > 1:
        totals = {fleet: total + shots(bot, fleet, rng) for fleet, total in totals.items()}
        totals = {fleet: totals[fleet] for fleet in sorted(totals, key=totals.get)[len(totals) // 2 :]}
    (worst,) = totals
    report(f"{shooter} on the worst fleet found, {worst}", [shots(bot, worst, rng) for _ in range(12)])


def after_lessons(on_rim, seed):
    rng, expert = np.random.default_rng(seed), sb.bots.Expert()
    *seen, fleet = rim_fleets(11, rng) if on_rim else [sb.Layout.random(RULES, rng) for _ in range(11)]
    for layout in seen:
        expert.learn(layout)
    return shots(expert, fleet, rng), shots(sb.bots.hard, fleet, rng)


def report(what, samples):
    print(f"{what}: {np.mean(samples):.2f} ± {margin(samples):.2f} over {len(samples):,}", flush=True)


def many(function, count, *arguments):
    pool, count = get_reusable_executor(env={"OPENBLAS_NUM_THREADS": "1"}), round(count * SHARE)
    return np.array(
        list(pool.map(function, *([each] * count for each in arguments), range(count), chunksize=10))
    ).T


def speed():
    views = [view for seed in range(5) for view, _ in positions(RULES, seed, [sb.bots.hard] * 2)]
    seconds, rng = {name: [] for name in SHOOTERS}, np.random.default_rng(0)
    for view in dict.fromkeys(views):
        SHOOTERS["Expert with no belief"](view, rng)  # So that neither pays for building a graph.
        for name, bot in SHOOTERS.items():
            start = time.process_time()
            bot(view, rng)
            seconds[name].append(time.process_time() - start)
    for name, each in seconds.items():
        print(f"a shot by {name}: {in_ms(each)} over {len(each)}", flush=True)


def uniform():
    taken, *luck = many(shots_and_luck, 4000)
    luck = np.transpose(luck)
    effects = np.linalg.lstsq(luck - luck.mean(axis=0), taken)[0]
    report("Expert on uniform fleets", taken)
    report("the same, with luck as a control variate", taken - luck @ effects)


def habits():
    results = {}
    for hider in HIDERS:
        expert, hard = many(against, 400, hider)
        report(f"{hider}{' (held out)' * (hider in HELD_OUT)}: Expert", expert)
        report("    Hard", hard)
        results |= {(hider, seed): pair for seed, pair in enumerate(zip(expert, hard, strict=True))}
    # With no belief Expert aims much as Hard does, so its search starts from Hard's slowest fleets.
    for column, shooter in enumerate(SHOOTERS):
        slowest = sorted(results, key=lambda game: -results[game][column])[: round(200 * SHARE)]
        worst_fleet(shooter, [HIDERS[hider](np.random.default_rng(seed)) for hider, seed in slowest])
    fleet, rng = sb.Layout.parse("A1-E1 A3-D3 A5-C5 E5-G5 F3-G3", RULES), np.random.default_rng(0)
    report(f"Expert on {fleet}", [shots(EXPERT, fleet, rng) for _ in range(12)])
    report("    Hard", hard_shots(EMPTY, [fleet] * 400, rng))


def duels():
    for shooter in SHOOTERS:
        expert, hard, hard_on_hidden, won = many(duel, 4000, shooter)
        report(f"{shooter} on uniform fleets", expert)
        report("shots saved against Hard on the same fleets", hard - expert)
        report("Hard on Expert's fleets", hard_on_hidden)
        report("% of whole games won against Hard", 100 * won)
    for name, count in zip(WEIGHTS, (500, 500, 1500), strict=True):
        report(f"Expert's aim, weighting {name}, on Expert's fleets", many(hunted, count, name))


def memory():
    learnt, hard = many(after_lessons, 300, True)
    report("after 10 rim fleets, on the next", learnt)
    report("Hard on the same", hard)
    report("after 10 uniform fleets, on the next", many(after_lessons, 300, False)[0])


if __name__ == "__main__":
    SHARE = float(sys.argv[1]) if sys.argv[1:] else 1
    for part in speed, uniform, habits, duels, memory:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
