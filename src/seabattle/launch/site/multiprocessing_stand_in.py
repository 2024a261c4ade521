"""A site installs this as `_multiprocessing`, which Pyodide lacks and Gymnasium cannot be imported without.

It has the names that importing `multiprocessing.synchronize` reads. Any attempt to use them is refused.
"""

_REFUSAL = "Python in a browser cannot start other processes."


class SemLock:
    SEM_VALUE_MAX = 1

    def __init__(self, *arguments: object) -> None:
        raise OSError(_REFUSAL)


def sem_unlink(name: str) -> None:
    raise OSError(_REFUSAL)
