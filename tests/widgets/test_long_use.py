import gc
import threading
import weakref

import ipywidgets
import psutil

import seabattle as sb
from tests.support.friend import Friend
from tests.support.pages import click, eventually, win
from tests.support.positions import prepared


def holdings():
    return (
        threading.active_count(),
        len(psutil.Process().net_connections()),
        len(ipywidgets.widgets.widget._instances),
    )


def objects():
    gc.collect()
    return len(gc.get_objects())


def test_200_games_in_one_widget_leave_nothing_behind():
    w = sb.SeaBattle(rules=sb.Rules(rows=4, cols=4, fleet=[2]), heatmap=True, level="hard")
    before, counts = holdings(), []
    for _ in range(2):
        for _ in range(100):
            click(w, "start")
            win(w)
            click(w, "new")
        counts.append(objects())
    assert counts[1] - counts[0] < 100 and len(sb.past_games()) == 200
    eventually(lambda: all(now <= was for now, was in zip(holdings(), before, strict=True)))


def test_200_widgets_made_and_closed_leave_nothing_behind(threads):
    ended = prepared("J1", "A1")
    ended.resign(0)

    def waiting_for_its_shot():
        w = sb.SeaBattle(game=prepared())
        click(w, "fire", square="A1")
        return w

    def with_a_friend():
        w = sb.Armada()
        friend = Friend(w.invite())
        friend.socket.shutdown()
        return w

    makers = [waiting_for_its_shot, with_a_friend, lambda: sb.Replay(ended), sb.Leaderboard, sb.Analyser]
    before, made, counts = holdings(), [], []
    for _ in range(2):
        for make in makers * 20:
            w = make()
            made.append(weakref.ref(w))
            w.close()
        del w
        eventually(lambda: all(now <= was for now, was in zip(holdings(), before, strict=True)))
        eventually(lambda: objects() and not any(ref() for ref in made))
        made.clear()
        counts.append(objects())
    assert counts[1] - counts[0] < 200
