import itertools

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.armada import Fire, Move, Sonar
from tests.support.admirals import play, played, rounds, start
from tests.support.friend import Friend, seated
from tests.support.pages import click, host, numbers, shown

ADMIRALS = armada.bots.easy, armada.bots.medium, armada.bots.hard, armada.bots.expert


def some_views():
    return [game.view(0) for game in itertools.islice(rounds(armada.bots.medium, armada.bots.medium, 2), 7)]


@pytest.mark.parametrize("admiral", ADMIRALS)
def test_an_explanation_holds_exactly_the_orders_sent_with_the_same_seed(admiral):
    for seed, view in enumerate(some_views()):
        why, sent = (
            sb.explain(admiral, view, rng=seed),
            view.check(admiral(view, np.random.default_rng(seed))),
        )
        assert tuple(choice.order for choice in why.orders) == sent
        assert all(choice.text in why.text for choice in why.orders)
        assert all(
            each.order not in sent and each.order in view.check(each.plan) for each in why.alternatives
        )


def test_a_dodge_says_what_it_avoids_and_what_it_cost():
    view = play(start(), [], [Fire("B3")]).view(0)
    texts = [
        choice.text for seed in range(5) for choice in sb.explain(armada.bots.hard, view, rng=seed).orders
    ]
    assert any(
        text.startswith("Moved the Cruiser") and "avoids" in text and "third shot" in text for text in texts
    )


def test_each_ships_share_adds_up_to_the_forecast():
    for view in some_views():
        coming = armada.forecast(view)
        assert list(coming.by_ship) == [ship.name for ship in view.afloat]
        assert np.allclose(sum(coming.by_ship.values()), coming.chances)
    w = sb.Armada(game=start(), heatmap="Cruiser")
    assert np.allclose(
        numbers(shown(w)["enemy"]["heat"]), armada.forecast(w.view).by_ship["Cruiser"].ravel(), atol=1e-4
    )


def test_a_review_grades_each_round_against_the_best_plan():
    game = played(armada.bots.easy, armada.bots.hard, 0)
    easy, hard = sb.review(game), sb.review(game, seat=1)
    assert len(easy.rounds) == len(game.moves) and easy.skill < hard.skill <= 1 and "not exact" in repr(easy)
    assert all(each.loss > -1e-9 and (each.better is None) == (each.grade == "best") for each in easy.rounds)
    worst = easy.worst(1)[0]
    assert worst.loss == max(each.loss for each in easy.rounds) and worst.view.check(worst.better)
    expected = sum(
        armada.forecast(r.view).chances[o.square] for r in easy.rounds for o in r.orders if type(o) is Fire
    )
    assert easy.luck == pytest.approx(game.view(0).damage_dealt - expected)


def test_nothing_shown_before_the_end_depends_on_what_the_reports_leave_out():
    seen = []
    for fleet, unseen in ("A1-D1 A3-C3 A6-B6 G8-H8", [Sonar("B2")]), ("A1-D1 A3-C3 H4-H5 E6-E7", []):
        game = play(play(start(fleet), [Fire("A1")], [Fire("B3"), *unseen]), [Fire("B1")], [Fire("C3")])
        w = sb.Armada(game=game, heatmap="battleship", tips=True, level="expert")
        click(w, "why")
        seen.append((w.state, repr(sb.review(game)), sb.explain(armada.bots.expert, w.view).text))
        assert "% on C3" in host(w)["why"]
    assert seen[0] == seen[1]


def test_the_replay_gives_reasons_draws_the_best_plan_and_retries():
    r = sb.watch(armada.bots.easy, armada.bots.hard, rules=armada.RULES, seed=0)
    worst = sb.review(r.game).worst(1)[0]
    r.step = worst.round - 1
    assert shown(r)["notes"][0] == str(worst) and r.state["notes"][2].startswith("Hard: ")
    assert r.state["enemy"]["noted"] == [
        8 * o.square.row + o.square.column for o in worst.better if type(o) is Fire
    ]
    r.step = len(r.game.moves) - 1
    assert (
        "Hard: " in r.state["status"] and "Sank the" in r.state["status"] and "You" not in r.state["status"]
    )
    click(r, "retry")
    # A ship that makes way is ordered before the one that follows it.
    for order in sorted(worst.better, key=lambda order: order not in worst.view.legal_moves):
        details = (
            {"ship": order.ship, "direction": order.direction}
            if type(order) is Move
            else {"square": str(order.square)}
        )
        click(r, "order", kind=type(order).__name__.lower(), **details)
    click(r, "send")
    assert r.state["status"].startswith("Right.")


def test_the_inspector_takes_a_game_of_armada():
    game = played(armada.bots.medium, armada.bots.medium, 1)
    inspector = sb.Inspector(armada.bots.hard, armada.bots.expert, game=game)
    inspector.step = 3
    assert [note.split(",")[0] for note in shown(inspector)["notes"]] == ["Hard", "Expert"]
    assert inspector.view == game.views_by_round()[3][0] and "image/png" in inspector._repr_mimebundle_()[0]
    with pytest.raises(sb.SeaBattleError, match="Only a Sea Battle"):
        inspector.mark("A1", "hit")


def test_two_ships_swap_places_from_the_page_and_are_taken_back_together():
    w = sb.Armada(fleet="A1-D1 A2-C2 A6-B6 G8-H8")
    w.start()
    click(w, "order", kind="move", ship="Battleship", direction="down")
    assert w.plan == (Move("Battleship", "down"), Move("Cruiser", "up"))
    click(w, "unorder", kind="move", ship="Cruiser", direction="up")
    assert w.plan == ()


def test_the_clock_is_told_of_before_it_starts_and_after_it_runs_out(scheduler):
    w = sb.Armada()
    assert "45 seconds" in Friend(w.invite()).current()["status"] + w.state["status"]
    friend = seated(w)
    click(w, "send", sure=True)
    scheduler.advance(45)
    assert friend.current()["status"].startswith("Time ran out") and "Time" not in w.state["status"]


def test_admirals_watched_under_sea_battles_rules_are_told_the_right_ones():
    with pytest.raises(sb.SeaBattleError, match=r"rules=armada\.RULES"):
        sb.watch(armada.bots.hard, armada.bots.medium)


def test_a_reviews_best_plan_does_not_open_with_a_ping():
    assert not any(type(order) is Sonar for order in sb.review(play(start(), [])).rounds[0].better)
