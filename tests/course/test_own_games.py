import seabattle as sb
from seabattle.course.own_games import own_fleets, own_games
from tests.support.pages import click, win


def test_finished_games_and_hunts_on_the_usual_board_are_studied_and_a_hunt_has_no_fleet():
    game, tiny, unfinished = (
        sb.SeaBattle(),
        sb.SeaBattle(rules=sb.Rules(rows=4, cols=4, fleet=[2])),
        sb.SeaBattle(),
    )
    for each in game, tiny, unfinished:
        click(each, "start")
    win(game)
    win(tiny)
    hunt = sb.Hunt()
    for square in sb.View(sb.SEA_BATTLE).unfired:
        if hunt.view.afloat:
            click(hunt, "fire", square=str(square))

    assert len(sb.past_games()) == 3
    assert [each.view(0) for each in own_games(5)] == [hunt.view, game.view]
    assert len(sb.review(own_games(1)[0]).shots) == len(hunt.view.history)
    assert own_fleets(5) == [game.game.layouts[0]]
