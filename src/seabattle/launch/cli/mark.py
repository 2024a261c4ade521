"""`seabattle mark`: marks a folder of hand-ins, and writes the marks and each student's feedback."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "mark",
        help="mark a folder of handed-in lessons",
        description="FOLDER, or a zip, holds notebooks, loose or in a subfolder for each student. Each is "
        "run, confined to a copy of its own files, and your checks judge its answers.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        help="a notebook of your own, or a shipped lesson's number; give it once for each (default: any "
        "shipped lesson)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="OUT",
        help="for the marks and the feedback (default: FOLDER-marks, beside it)",
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the table here too")
    parser.add_argument(
        "--time-limit", type=float, default=30.0, metavar="SECONDS", help="for a cell (default: 30)"
    )
    parser.add_argument("--workers", type=int, help="default: one for each core")
    parser.add_argument(
        "--trust", action="store_true", help="run the notebooks unconfined, with all your rights"
    )
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from seabattle.course.marking.mark import mark

    folder = options.folder.expanduser().resolve()
    out = options.out or folder.parent / f"{folder.name if folder.is_dir() else folder.stem}-marks"
    marks = mark(
        options.folder,
        lesson=options.lesson,
        time_limit=options.time_limit,
        workers=options.workers,
        trust=options.trust,
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The console may lack a letter of a name.
    print(marks)
    if marks.table.empty:
        return 1
    print(f"The folder for the marks and the feedback is {out}.")
    try:
        marks.save(out)
    finally:  # Neither copy of the marks is lost because the other fails.
        if options.csv:
            marks.to_csv(options.csv)
    return 0 if marks.complete and marks.feedback else 1
