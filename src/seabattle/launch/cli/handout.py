"""`seabattle handout`: writes students' editions of lessons."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from seabattle.sea.errors import SeaBattleError, listed


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "handout",
        help="write the lessons without their solutions",
        description="Write students' editions of lessons into FOLDER: no solutions, and no outputs that give "
        "an answer away. The shipped lessons' solutions are public all the same.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        help="a notebook of your own, or a shipped lesson's number; give it once for each (default: all the "
        "shipped lessons)",
    )
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from seabattle.course.handout import hand_out
    from seabattle.notebook_files import lesson_path, shipped_notebooks

    folder = options.folder.expanduser()
    if folder.suffix == ".ipynb":
        raise SeaBattleError(f"Name the folder to write to first: seabattle handout FOLDER --lesson {folder}")
    written, withheld = hand_out(folder, list(map(lesson_path, options.lesson)) or shipped_notebooks())
    print(f"These files are for students, in {folder}:")
    for file in written:
        print(f"  {file.relative_to(folder)}")
    for name, reason in withheld.items():
        print(f"Left out {name}: {reason}.")
    if others := sorted(set(filter(Path.is_file, folder.rglob("*"))) - set(written)):
        names = listed(file.relative_to(folder) for file in others)
        print(f"The folder also holds {names}. Look at those before you share it.")
    return 0
