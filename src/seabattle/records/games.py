"""A game as a small JSON record: its rules, its layouts and its moves. Reading one replays it."""

import json
from collections.abc import Callable
from typing import Any, TypeVar
from uuid import uuid4

from seabattle import armada
from seabattle.armada.orders import Order
from seabattle.armada.rules import Rules as ArmadaRules
from seabattle.classic.game import Game
from seabattle.classic.rules import Rules
from seabattle.records.files import PathLike, checked_path, read_text
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError, is_whole, one_of, quote
from seabattle.sea.waters import Waters

FORMAT, VERSION = "seabattle game", 1
LONGEST_RECORD = 200_000

AnyGame = Game | armada.Game
T = TypeVar("T")


def save(game: AnyGame, path: PathLike) -> None:
    """Write a game, finished or not. The file holds both fleets. A failure leaves any old file whole."""
    text, file = to_json(game), checked_path(path).resolve()
    draft = file.parent / f".{uuid4().hex}.tmp"
    try:
        try:
            draft.write_text(text + "\n", encoding="utf-8")
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SeaBattleError(f"{quote(str(path))} cannot be written: {error.strerror}.") from error


def load(path: PathLike) -> AnyGame:
    text = read_text(path, LONGEST_RECORD)
    try:
        return from_json(text)
    except SeaBattleError as fault:
        raise SeaBattleError(f"{quote(str(path))} cannot be loaded. {fault}") from None


def checked_game(game: object) -> AnyGame:
    if isinstance(game, Game | armada.Game):
        return game
    raise SeaBattleError(f"game must be a Game of either kind, such as widget.game, not {quote(game)}.")


def either_rules(rules: object) -> Waters:
    if isinstance(rules, Rules | ArmadaRules):
        return rules
    raise SeaBattleError(f"rules must be sb.Rules() or armada.RULES, not {quote(rules)}.")


def to_json(game: AnyGame) -> str:
    played: dict[str, object]
    if isinstance(game := checked_game(game), Game):
        rules = {
            name: getattr(game.rules, name) for name in ("rows", "cols", "fleet", "touching", "fire_again")
        }
        played = {"game": "sea battle", "rules": rules, "starter": game.starter}
        played["moves"] = [str(shot.square) for shot in game.moves]
    else:
        played = {
            "game": "armada",
            "moves": [[list(map(_written, sent)) for sent in both] for both in game.moves],
        }
        played["sent"] = [
            list(map(_written, game._sent[seat])) if game.has_sent(seat) else None for seat in SEATS
        ]
    ending = {"resigned": game.resigned, "over": game.over, "winner": game.winner}
    return json.dumps(
        {"format": FORMAT, "version": VERSION, "layouts": list(map(str, game.layouts))} | played | ending
    )


def from_json(text: str) -> AnyGame:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SeaBattleError(f"It is damaged, or is not JSON: {error}.") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise SeaBattleError("It is not a saved game. Write one with sb.save.")
    if not is_whole(version := record.get("version")) or version < 1:
        raise SeaBattleError(f"It is damaged: its version is {quote(version)}.")
    if version > VERSION:
        raise SeaBattleError(f"It is version {version}, from a newer release. Upgrade seabattle to open it.")
    layouts = _pair(_field(record, "layouts", list), "layouts")
    replay = (
        _armada if one_of(record.get("game"), "Its game", ("sea battle", "armada")) == "armada" else _classic
    )
    game = replay(record, layouts)
    if record.get("resigned") is not None:
        game.resign(record["resigned"])
    if (_field(record, "over", bool), record.get("winner")) != (game.over, game.winner):
        raise SeaBattleError("It is damaged: its moves do not lead to the result that it states.")
    return game


def _classic(record: dict[str, Any], layouts: list[Any]) -> AnyGame:
    given = _field(record, "rules", dict)
    kinds = {"rows": int, "cols": int, "fleet": list, "touching": bool, "fire_again": bool}
    options: dict[str, Any] = {name: _field(given, name, kind) for name, kind in kinds.items()}
    game = Game(Rules(**options), layouts[0], layouts[1], starter=_field(record, "starter", int))
    _each_move(_field(record, "moves", list), game.fire, "Shot")
    return game


def _armada(record: dict[str, Any], layouts: list[Any]) -> AnyGame:
    game = armada.Game(armada.RULES, layouts[0], layouts[1])

    def send(both: object, *, open_round: bool = False) -> None:
        for seat, sent in enumerate(_pair(both, "a round")):
            if isinstance(sent, list):
                game.send(seat, list(map(_read_order, sent)))
            elif not (open_round and sent is None):
                raise SeaBattleError(f"A seat's orders are a list, not {quote(sent)}.")

    _each_move(_field(record, "moves", list), send, "Round")
    send(_field(record, "sent", list), open_round=True)
    return game


def _each_move(moves: list[Any], play: Callable[[Any], object], noun: str) -> None:
    for number, move in enumerate(moves, start=1):
        try:
            play(move)
        except SeaBattleError as refusal:
            raise SeaBattleError(f"{noun} {number} is illegal. {refusal}") from None


def _field(record: dict[str, Any], name: str, kind: type[T]) -> T:
    if isinstance(value := record.get(name), kind):
        return value
    raise SeaBattleError(f"It is damaged: {name!r} is {quote(value) if name in record else 'missing'}.")


def _pair(value: object, what: str) -> list[Any]:
    if isinstance(value, list) and len(value) == len(SEATS):
        return value
    raise SeaBattleError(f"It is damaged: {what} should have one entry for each seat, not {quote(value)}.")


def _written(order: Order) -> str:
    detail = order if isinstance(order, armada.Move) else order.square
    return f"{type(order).__name__.lower()} {detail}"


def _read_order(text: object) -> Order:
    match text.lower().split() if isinstance(text, str) else None:
        case ["fire", square]:
            return armada.Fire(square)
        case ["sonar", square]:
            return armada.Sonar(square)
        case ["move", ship, direction]:
            return armada.Move(ship, direction)
    raise SeaBattleError(f"{quote(text)} is not an order such as 'fire C4', 'sonar D4' or 'move Cruiser up'.")
