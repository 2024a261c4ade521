import time

import numpy as np


def timed(function, *arguments, **options):
    """The seconds that one call takes."""
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def in_ms(seconds):
    median, slow, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"median {median:.1f} ms, 95th percentile {slow:.1f} ms, worst {worst:.0f} ms"
