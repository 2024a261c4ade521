"""A program that follows the docs goes on printing the same."""

import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = [path.with_suffix(".py") for path in sorted(Path(__file__).parent.glob("samples/program_*.txt"))]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_that_follows_the_docs_prints_the_same(program):
    printed = subprocess.check_output([sys.executable, program], text=True, timeout=300)
    assert printed == program.with_suffix(".txt").read_text()
