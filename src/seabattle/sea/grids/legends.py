"""What the symbols of a grid mean."""

from collections.abc import Collection, Mapping

from seabattle.sea.errors import SeaBattleError, one_of, quote
from seabattle.sea.grids.lines import plain


def read_legend(legend: object, meanings: Collection[str], other_words: Mapping[str, str]) -> dict[str, str]:
    """The meaning of each symbol, written as a grid's cells are. `other_words` may stand for meanings."""
    if not isinstance(legend, Mapping | None):
        raise SeaBattleError(
            f"legend must give each symbol its meaning, like {{'~': {next(iter(meanings))!r}}}, "
            f"not {quote(legend)}."
        )
    read = {}
    for symbol, meaning in (legend or {}).items():
        word = other_words.get(meaning.lower(), meaning) if isinstance(meaning, str) else meaning
        read[plain(str(symbol)).strip()] = one_of(
            word, f"In a legend, the meaning of {quote(symbol)}", meanings
        )
    return read
