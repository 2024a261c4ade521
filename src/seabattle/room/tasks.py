"""Preparing each activity, from what Python or the desk gives. These are slow."""

from dataclasses import replace

from seabattle.games import kind_of_rules
from seabattle.room.classroom import Classroom, NextActivity
from seabattle.room.results import latest_fleets
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.chance import root_seed
from seabattle.sea.layout import Layout
from seabattle.sea_battle.coaching.drills import generated
from seabattle.sea_battle.hunt import HuntGame
from seabattle.sea_battle.rules import Rules, checked_rules
from seabattle.sea_battle.view import View
from seabattle.store.saved_games import to_json


def ask(room: Classroom, view: View, square: object = None) -> NextActivity:
    return room.prepare("ask", view.share(), square=None if square is None else str(view.check(square)))


def ask_at_random(room: Classroom, kind: str, rules: Rules) -> NextActivity:
    """`kind` is that of a drill."""
    question = generated(kind, rules, root_seed(None), 0)
    return ask(room, question.view, question.square)


def hunt(room: Classroom, rules: Rules, layout: Layout | str | None) -> NextActivity:
    """A `Layout` keeps its own rules. Salvo is left out, since it needs someone to fire back."""
    if isinstance(layout, Layout):
        rules = checked_rules(layout.rules)
    rules = replace(rules, salvo=False)
    game = HuntGame(rules, Layout.random(rules) if layout is None else layout)
    fleets = latest_fleets(room.records)
    hiders = (student for student in fleets if fleets[student].ships == game.layout.ships)
    return room.prepare("hunt", to_json(game), hider=next(hiders, None))


def hide(room: Classroom, rules: Rules) -> NextActivity:
    Layout.random(rules)  # A fleet that does not fit is refused now, and not on each phone.
    return room.prepare("hide", View(rules).share())


def pair(room: Classroom, rules: BoardRules) -> NextActivity:
    kind, fleet = kind_of_rules(rules), Layout.random(rules)
    return room.prepare("pair", to_json(kind.new_game(rules, fleet, fleet)))
