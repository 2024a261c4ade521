"""A grid that was pasted onto a page, and the questions that it raises."""

from seabattle.play.inspector import SymbolQuestion
from seabattle.sea.errors import SeaBattleError, listed, one_of, quote
from seabattle.sea_battle.reading_marks import MEANINGS, read_position
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.shared_positions import in_words
from seabattle.sea_battle.view import View, marked_view

MOST_QUESTIONS = 8
_DOT = "."


class PastedGrid:
    """Keeps the text, so that each answer can read it again."""

    def __init__(self, text: str, rules: Rules) -> None:
        self.text, self._rules = text, rules
        self.on_board = False
        self._legend: dict[str, str] = {}
        self._asked: dict[str, str] = {}
        self._read()

    def answer(self, symbol: str, meaning: str) -> None:
        if symbol not in self._asked:
            raise SeaBattleError(f"The grid has no symbol {quote(symbol)} to explain.")
        self._legend[symbol] = one_of(meaning, "A symbol's meaning", MEANINGS)
        self.on_board = False
        self._read()

    def _read(self) -> None:
        self._reading = reading = read_position(self.text, self._rules, self._legend)
        if len(reading.strange) > MOST_QUESTIONS:
            raise SeaBattleError(
                f"The grid has {len(reading.strange)} unknown symbols, such as "
                f"{listed(map(quote, list(reading.strange)[:3]))}. Write it with . o x and #."
            )
        for symbol, squares in reading.strange.items():
            self._asked.setdefault(symbol, f"{quote(symbol)}, as on {squares[0]}, means")
        if reading.doubtful_dots:
            self._asked.setdefault(_DOT, "A dot means")

    @property
    def waiting(self) -> bool:
        """Whether a symbol has no meaning yet. A dot is taken as unknown meanwhile."""
        return any(symbol not in self._legend for symbol in self._asked if symbol != _DOT)

    def view(self) -> View:
        return marked_view(self._reading.marks())

    @property
    def questions(self) -> list[SymbolQuestion]:
        return [
            SymbolQuestion(
                symbol, words, list(MEANINGS[:2] if symbol == _DOT else MEANINGS), self._legend.get(symbol)
            )
            for symbol, words in self._asked.items()
        ]

    @property
    def notes(self) -> list[str]:
        notes = list(self._reading.notes)
        if self.on_board:
            notes.append(f"A grid does not give its rules, so it is read as {in_words(self._rules)}.")
        else:
            notes.insert(0, "The grid is not on the board yet. Say what each of its symbols means.")
        if self._reading.doubtful_dots:
            notes.append("The grid has both dots and empty cells. Does a dot mark a miss?")
        return notes
