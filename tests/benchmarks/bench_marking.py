"""How the time to mark the probability lesson grows with the class."""

import resource
from pathlib import Path
from tempfile import TemporaryDirectory

import seabattle as sb
from tests.benchmarks.timing import timed
from tests.support.lessons import filled_in, save


def seconds_for(students):
    """By the clock, and of the workers' and kernels' processor time."""

    def mark(folder):
        assert list(sb.mark(folder, workers=2, time_limit=600).table.total) == [5] * students

    with TemporaryDirectory() as folder:
        for number in range(students):
            save(filled_in(9), Path(folder, f"student {number}.ipynb"))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        clock = timed(mark, folder)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return clock, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


seconds_for(1)  # Imports, and the disk's cache.
(one, one_busy), (many, many_busy) = seconds_for(1), seconds_for(30)
print(f"one hand-in: {one:.1f} s. 30 on two cores: {many:.0f} s, which is {many / one:.1f} times as long")
print(f"processor time: {one_busy:.1f} s and {many_busy:.0f} s")
