"""Keeps a named drill's answers in an output of its notebook, where marking finds them.

Running the cell clears that output, and the notebook may not have been saved, so a stored file has them too.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import msgspec
from IPython.display import publish_display_data

from seabattle.notebook_files import cells_of
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.files import write_text
from seabattle.store.database import home, private_folder
from seabattle.widgets.kernel import this_run

MIME_TYPE = "application/vnd.seabattle.drill+json"
_UNREADABLE = OSError, ValueError, LookupError, TypeError, AttributeError, msgspec.MsgspecError


class KeptAnswer(msgspec.Struct):
    kind: str
    """As it was chosen, so it may be "mixed"."""
    index: int
    given: list[str | float]
    row: dict[str, Any]
    """Its row of `Drill.results`."""


class DrillRecord(msgspec.Struct):
    version: Literal[1]
    name: str
    questions: str
    """A digest. Answers to other questions, under the same name, are not this drill's."""
    answers: list[KeptAnswer]


def records_in(outputs: Iterable[dict[str, Any]]) -> Iterator[DrillRecord]:
    for output in outputs:
        with suppress(*_UNREADABLE):
            yield msgspec.convert(output["data"][MIME_TYPE], DrillRecord)


class DrillKeeper:
    def __init__(self, name: str, questions: object) -> None:
        self._name, self._questions = name, _digest(questions)
        self._notebook = os.environ.get("JPY_SESSION_NAME", "")
        self._file = home() / "drills" / f"{_digest([str(Path.cwd()), self._notebook, name, questions])}.json"
        self._output = uuid4().hex if this_run() else None
        self._shown = False

    def earlier(self) -> list[KeptAnswer]:
        """From this computer, and then from the saved notebook, which may have come from another."""
        records = []
        with suppress(*_UNREADABLE):
            records.append(msgspec.json.decode(self._file.read_bytes(), type=DrillRecord))
        with suppress(SeaBattleError):
            for cell in cells_of(Path(self._notebook)):
                records += records_in(cell.outputs)
        mine = [each for each in records if (each.name, each.questions) == (self._name, self._questions)]
        return [answer for record in mine for answer in record.answers]

    def keep(self, answers: Sequence[KeptAnswer]) -> None:
        record = msgspec.to_builtins(DrillRecord(1, self._name, self._questions, list(answers)))
        # A page that has been reloaded no longer takes updates to an output.
        words = f"This notebook holds {counted(len(answers), 'answer')} to the drill. "
        advice = "If you have given more, run this cell again."
        if answers:
            try:
                private_folder(self._file.parents[1], "drills")
                write_text(self._file, json.dumps(record))
            except OSError:
                advice = "Save the notebook before you run this cell again, or they will be lost."
        if self._output:
            data, place = {"text/plain": words + advice, MIME_TYPE: record}, {"display_id": self._output}
            publish_display_data(data, transient=place, update=self._shown)  # type: ignore[no-untyped-call]
            self._shown = True


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
