"""A teacher's own question: checking what the teacher wrote, and reading a number as a student types it."""

import math
import re
import unicodedata
from decimal import Decimal
from numbers import Number

from seabattle.room.records import Task
from seabattle.sea.errors import SeaBattleError, is_iterable, quote
from seabattle.sea_battle.view import View

LONGEST_QUESTION, LONGEST_CHOICE, MOST_CHOICES = 300, 100, 8
_DECIMAL = r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d\d?)?"
_FRACTION = r"(?:(\d+) )?(\d+) ?/ ?([1-9]\d*)"
_THOUSANDS = r"[1-9]\d{0,2}([ ,.'])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?"
_LONGEST_NUMBER = 40


def checked_question(
    view: View | None,
    square: object = None,
    text: object = None,
    choices: object = None,
    answer: object = None,
) -> Task:
    """The arguments of `Room.ask`, as a task that has no number yet."""
    task = Task(0, "ask", view.share() if view else "")
    if square is not None:
        if not view:
            raise SeaBattleError("A square needs a board, so give a view too.")
        task.square = str(view.check(square))
    own = choices is not None or answer is not None
    if not (view or own):
        raise SeaBattleError("A question needs a view, or text with its choices or its answer.")
    if isinstance(text, Number):
        raise SeaBattleError(f"A question's text must be in words, not {quote(text)}.")
    if own or text is not None:
        task.text = _checked_text(text, "A question's text", LONGEST_QUESTION)
    if answer is not None:
        task.answer = _checked_text(answer, "The answer", LONGEST_CHOICE)
    if choices is not None:
        given = choices if is_iterable(choices) and not isinstance(choices, str) else ()
        task.choices = tuple(_checked_text(choice, "A choice", LONGEST_CHOICE) for choice in given)
        if not 2 <= len(set(task.choices)) == len(task.choices) <= MOST_CHOICES:
            raise SeaBattleError(f"choices must be a list of 2 to {MOST_CHOICES}, each different.")
        if task.answer and task.answer not in task.choices:
            raise SeaBattleError("The answer must be one of the choices, written out as it is there.")
    elif task.answer:
        try:
            task.answer = tidy_number(task.answer)
        except SeaBattleError as error:
            raise SeaBattleError(f"With no choices, the answer is a number. {error}") from None
    return task


def _checked_text(given: object, what: str, longest: int) -> str:
    text = " ".join(str(given).split()) if isinstance(given, str | Number) else ""
    if not 0 < len(text) <= longest or any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise SeaBattleError(f"{what} must be text of 1 to {longest} characters, not {quote(given)}.")
    return text


def tidy_number(typed: str) -> str:
    """Both "0,25" and "1/4" give "0.25". A percentage keeps its sign."""
    text = " ".join(typed.replace("\N{MINUS SIGN}", "-").lower().split())
    parts = re.fullmatch(r"([+-]?) ?(.*?) ?(%?)", text) if len(text) <= _LONGEST_NUMBER else None
    sign, digits, percent = parts.groups() if parts else ("", "", "")
    value = _unsigned(digits) * (-1 if sign == "-" else 1)
    return f"{int(value) if value.is_integer() else format(value, '.10g')}{percent}"


def _unsigned(text: str) -> float:
    if fraction := re.fullmatch(_FRACTION, text):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise SeaBattleError(f"Is that {whole} or {decimal}? Type {whole}, or {text}0 for the decimal.")
    if re.fullmatch(_DECIMAL, text):
        return float(text.replace(",", "."))
    if grouped := re.fullmatch(_THOUSANDS, text):
        return float(text.replace(grouped[1], "").replace(",", "."))
    raise SeaBattleError("Type a number, such as 12, 0.25, 25% or 1/4.")


def nearest_values(guess: str, truth: str) -> tuple[float, float]:
    """The values of two tidy numbers. Where only one has a % sign, "25%" may also stand for 25."""
    readings = [(_value(guess), _value(truth))]
    bare = float(guess.removesuffix("%")), float(truth.removesuffix("%"))
    if guess.endswith("%") != truth.endswith("%") and min(bare) > 1:
        readings.append(bare)
    return min(readings, key=lambda pair: abs(pair[0] - pair[1]) / (abs(pair[1]) or 1))


def _value(number: str) -> float:
    return float(number[:-1]) / 100 if number.endswith("%") else float(number)


def is_right(guess: str, truth: str) -> bool:
    """A whole number must be exact. Otherwise either number may be the other, rounded."""
    given, true = nearest_values(guess, truth)
    if true.is_integer():
        return given == true
    return _is_rounded(given, true, figures=2) or _is_rounded(true, given, figures=3)


def _is_rounded(short: float, exact: float, figures: int) -> bool:
    """Whether `short` is `exact` to this many significant figures or more, and at least one decimal place."""
    fewest_places = max(1, figures - 1 - Decimal(exact).adjusted())
    places = max(fewest_places, len(format(Decimal(f"{short:.12g}"), "f").partition(".")[2]))
    return abs(short - exact) <= 0.500001 * math.pow(10, -places)
