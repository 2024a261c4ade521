"""Writes students' editions of lessons, once their checks are known to work and no answer is left."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from seabattle.course.editions import Edition, file_for_students, read_edition
from seabattle.course.hidden import Hider
from seabattle.course.marking.lessons import hidden_files
from seabattle.course.marking.trial import require_marked_answers, try_lesson
from seabattle.notebook_files import HANDOUT_STAMP
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.files import write_files


class HandedOut(NamedTuple):
    written: list[Path]
    withheld: dict[str, str]
    """What a lesson uses but that did not go, each with the reason."""


def students_edition(lesson: Path) -> Edition:
    """The notebook at `lesson` and its files, for a student. Nothing in it is run.

    Raises `SeaBattleError` if it is no notebook, its markers are not clear, or an answer was never marked.
    """
    edition = read_edition(lesson)
    require_marked_answers(edition)
    return edition


def students_files(paths: Collection[Path]) -> dict[Path, bytes]:
    """What students get of files that are published together: no solutions, and nothing of a hidden check."""
    editions = {path: students_edition(path) for path in paths if path.suffix.lower() == ".ipynb"}
    hider = Hider({path.stem for path in paths if path.suffix == ".py"})
    for edition in editions.values():
        hider.modules |= edition.hider.modules
        hider.public |= edition.hider.public
        hider.private |= edition.hider.private
    return {
        path: json.dumps(editions[path].notebook).encode()
        if path in editions
        else file_for_students(path.name, path.read_bytes(), hider)
        for path in paths
    }


def files_for_marking(lessons: Collection[Path]) -> set[Path]:
    """The files that the lessons' hidden checks use, and that none of their students' editions does."""
    hidden, public = set[Path](), set[Path]()
    for lesson in lessons:
        with suppress(SeaBattleError):  # It has no students' edition, or is no notebook.
            edition = read_edition(lesson)
            public |= {lesson.parent / name for name in edition.files}
            hidden |= {lesson.parent / name for name in hidden_files(edition)}
    return hidden - public


def hand_out(folder: Path, lessons: Sequence[Path]) -> HandedOut:
    """Try each lesson's checks, and write its students' edition with the files that it uses.

    Nothing is written if that would replace a different file, such as the lesson itself or a student's work.
    """
    files: dict[str, bytes] = {}
    withheld: dict[str, str] = {}
    for edition in map(read_edition, lessons):
        try_lesson(edition, handing_out=True)
        stamped = edition.notebook | {"metadata": edition.notebook["metadata"] | {HANDOUT_STAMP: True}}
        notebook = json.dumps(stamped, indent=1, ensure_ascii=False) + "\n"
        withheld |= edition.withheld
        for name, content in {edition.path.name: notebook.encode(), **edition.files}.items():
            if files.setdefault(name, content) != content:
                raise SeaBattleError(f"Two different files are called {name}. Hand them out in two folders.")
    existing = [name for name in files if (folder / name).exists()]
    if in_the_way := [Path(name).name for name in existing if (folder / name).read_bytes() != files[name]]:
        raise SeaBattleError(
            f"{folder} has another {listed(in_the_way)}, and nothing is written over. Give a new folder."
        )
    write_files(folder, files)
    return HandedOut([folder / name for name in files], withheld)
