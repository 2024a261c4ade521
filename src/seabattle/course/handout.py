"""Writes students' editions of lessons, once their checks are known to work and no answer is left."""

import json
from collections.abc import Collection, Sequence
from hashlib import sha256
from pathlib import Path

from seabattle.course.editions import Edition, file_for_students, read_edition
from seabattle.course.marking.trial import require_marked_answers, try_lesson
from seabattle.course.solutions import Hider
from seabattle.notebook_files import HANDOUT_STAMP
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.files import files_under, write_files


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


def stamp_for(name: str, cells: object) -> str:
    """It stops matching once a student renames, edits or runs the notebook."""
    return sha256(json.dumps([name, cells], sort_keys=True).encode()).hexdigest()[:16]


def hand_out(folder: Path, lessons: Sequence[Path]) -> None:
    """Try each lesson's checks, write its students' edition with the files that it uses, and list them.

    Nothing is written if that would replace a different file, such as the lesson itself or a student's work.
    """
    files: dict[str, bytes] = {}
    withheld: dict[str, str] = {}
    for edition in map(read_edition, lessons):
        try_lesson(edition, handing_out=True)
        edition.notebook["metadata"][HANDOUT_STAMP] = stamp_for(edition.path.name, edition.notebook["cells"])
        notebook = json.dumps(edition.notebook, indent=1, ensure_ascii=False) + "\n"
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
    print(f"These files are for students, in {folder}:", *map(Path, files), sep="\n  ")
    for name, reason in withheld.items():
        print(f"Left out {name}: {reason}.")
    if others := sorted(files_under(folder) - files.keys()):
        print(f"The folder also holds {listed(others)}. Look at those before you share it.")
