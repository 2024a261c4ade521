"""The one way to run a hand-in: in a process that the operating system confines to a temporary folder.

Run as a program, this file confines itself and then becomes a command, which inherits the confinement. So at
its top it imports only Python's own modules.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Self

GIGABYTES_OF_MEMORY = 2
STEADY_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONIOENCODING": "utf-8:replace",  # A program may print anything, whatever the console can show.
    "PYTHONHASHSEED": "0",  # A set of names comes out in the same order in every process.
    "PYTHONDONTWRITEBYTECODE": "1",
}
_INHERITED_VARIABLES = "PATH LANG LC_ALL LC_CTYPE TZ LD_LIBRARY_PATH".split()
_PACKAGE = Path(__file__).resolve().parents[1]
_SYSTEM_FILES = """
    /usr /bin /lib /lib64 /nix/store /System/Library /Library/Fonts /opt/homebrew/Cellar /private/var/select
    /etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
""".split()

# Its input closes when this process ends, even by a kill. It then ends its process group.
_GUARD = 'read line; rm -rf -- "$@"; kill -s KILL 0'


def why_not_confinable() -> str | None:
    """Why this system cannot confine a process, or None if it can."""
    if sys.platform == "emscripten":
        return "a browser has only one process"
    try:
        import nono_py
    except ImportError:
        return "confining needs Linux or macOS, and the package nono-py"
    if sys.platform != "linux":
        return None if nono_py.is_supported() else nono_py.support_info().details
    # An earlier Landlock lets a process empty any file.
    if nono_py.is_supported() and nono_py.detect_abi().has_truncate:
        return None
    return "confining needs Linux 6.2 or later, with Landlock switched on"


def check_confinable(*, trust: bool) -> None:
    """Call this before any hand-in runs."""
    if not trust and (reason := why_not_confinable()):
        from seabattle.sea.errors import SeaBattleError

        raise SeaBattleError(
            f"No hand-in was run, because this system cannot keep one away from your files: {reason}. "
            "To run the hand-ins with all your rights, give --trust, or trust=True in Python."
        )


def why_blocked(error: str) -> str:
    """A sentence to add to an error, given as `Type: message`, if confinement explains it. Otherwise ""."""
    if "MemoryError" in error:
        return f"A hand-in may use at most {GIGABYTES_OF_MEMORY} GB of memory."
    if re.search("gaierror|URLError|ConnectionError|name resolution", error):
        return "A hand-in may not use the network."
    if re.search(r"(Permission denied|Operation not permitted|cross-device link): b?['\"]", error):
        return "A hand-in may use only the files in its own folder."
    if re.search("Permission denied|Operation not permitted", error):
        return "A hand-in may not use the network, or anything else outside its own folder."
    return ""


def temporary_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="seabattle-")).resolve()


def detach_streams() -> None:
    """From now on this process gets no input, and its output goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)


class ProcessGroup(AbstractContextManager["ProcessGroup"]):
    """A process and all that it starts. They end at `close`, or when this process ends, even by a kill.

    The `temporary` folders are deleted then too, though on Windows not after a kill.
    """

    def __init__(self, temporary: Sequence[Path]) -> None:
        self._temporary, self._guard, self._started, self._closed = temporary, None, False, False
        if sys.platform != "win32":
            guard = ["/bin/sh", "-c", _GUARD, "guard", *map(str, temporary)]
            self._guard = subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0)
        self.id = self._guard.pid if self._guard else None  # Windows has jobs in place of process groups.

    def start(self, command: Sequence[str | Path], **options: Any) -> Self:
        """`options` are those of `subprocess.Popen`. By default the standard streams lead nowhere."""
        streams: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        self.process: subprocess.Popen[bytes] = subprocess.Popen(
            command, process_group=self.id, **(streams | options)
        )
        self._started = True
        self._job = _job_holding(self.process) if sys.platform == "win32" else None
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._guard:
            with suppress(ProcessLookupError, PermissionError):  # They have all ended already.
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
        if self._started:
            self._job = None  # On Windows, this ends them all.
            with suppress(OSError), self.process:  # Leaving it closes the pipes and waits.
                self.process.kill()
        for folder in self._temporary:
            shutil.rmtree(folder, ignore_errors=True)


def _job_holding(process: Any) -> object:
    """Windows ends every process in a job as soon as nothing refers to the job."""
    jobs = import_module("win32job")
    job, kind = jobs.CreateJobObject(None, ""), jobs.JobObjectExtendedLimitInformation
    limits = jobs.QueryInformationJobObject(job, kind)
    limits["BasicLimitInformation"]["LimitFlags"] = jobs.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    jobs.SetInformationJobObject(job, kind, limits)
    jobs.AssignProcessToJobObject(job, process._handle)
    return job


def start_confined(
    command: Sequence[str | Path],
    folder: Path,
    *,
    trust: bool = False,
    private: Iterable[Path] = (),
    variables: Mapping[str, str] | None = None,
    **options: Any,
) -> ProcessGroup:
    """Start a command that can write only in `folder`, read only Python besides, and reach no network.

    folder: a temporary folder, which is deleted when the group is closed. The command starts in it.
    trust: the command keeps the user's rights and environment variables.
    private: folders that stay unreadable even if they lie among Python's own, as the working folder does.
    variables: environment variables, besides the few that every hand-in gets.
    options: those of `subprocess.Popen`, such as `cwd` and `stdout`. By default the streams lead nowhere.
    """
    check_confinable(trust=trust)
    own = temporary_folder()
    environment, readable = surroundings(own, trust=trust, private=private)
    if not trust:
        (own / "rights").write_text(json.dumps([readable, [str(folder), environment["HOME"]]]))
        # With -P and -S, nothing in the hand-in's folder can be imported before the confinement begins.
        command = [sys.executable, "-P", "-S", __file__, own / "rights", *command]
    options = {"cwd": folder, "env": environment | dict(variables or {})} | options
    return ProcessGroup([folder, own]).start(command, **options)


def surroundings(own: Path, *, trust: bool, private: Iterable[Path]) -> tuple[dict[str, str], list[str]]:
    """A hand-in's environment variables, and the paths that it may read. Both lead into the folder `own`."""
    home = str(new_home(own / "home"))
    environment = STEADY_ENVIRONMENT | {"HOME": home, "TMPDIR": home}
    if trust:
        return os.environ | environment, []
    readable, import_path = _python_without(private, own / "python")
    environment |= {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    # Without an index, pip gives up at once, instead of trying the network again and again.
    environment |= {"PYTHONPATH": os.pathsep.join(map(str, import_path)), "PIP_NO_INDEX": "1"}
    return environment, list(map(str, readable))


def import_nono() -> Any:
    """Only for a process that is about to be confined, since it leaves out a part of the package."""
    sys.modules["nono_py.audit"] = sys  # Unused, and nine tenths of the time that the import takes.
    return import_module("nono_py")


def confine(readable: Iterable[str], writable: Iterable[str]) -> None:
    """Confine this process, and all that it starts, for good."""
    nono = import_nono()
    check_confinable(trust=False)
    rights = nono.CapabilitySet()
    for paths, mode in ([*readable, "/proc/self"], "READ"), ([*writable, os.devnull], "READ_WRITE"):
        for path in filter(os.path.exists, paths):
            allow = rights.allow_path if Path(path).is_dir() else rights.allow_file
            allow(path, getattr(nono.AccessMode, mode))
    rights.block_network()
    limit_memory()
    if sys.platform == "linux":
        nono.apply_seccomp(rights)  # Landlock by itself would let UDP through.
    else:
        nono.apply(rights)


def limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTES_OF_MEMORY * 2**30,) * 2)


def new_home(home: Path) -> Path:
    """It has matplotlib's list of fonts, which would take each hand-in seconds to make again."""
    cache = home / (".cache/matplotlib" if sys.platform == "linux" else ".matplotlib")
    cache.mkdir(parents=True)
    users_cache = Path(os.environ.get("MPLCONFIGDIR") or Path.home() / cache.relative_to(home))
    for fonts in users_cache.glob("fontlist-*.json"):
        shutil.copy(fonts, cache)
    return home


def _python_without(private: Iterable[Path], links: Path) -> tuple[list[Path], list[Path]]:
    """The paths that a hand-in may read, and those that it imports from.

    A right to read a folder covers all that is in it, so a folder that holds something private, as this
    package holds the lessons' solutions, cannot be listed. Python imports from a folder of `links` instead.
    """
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    on_path = [Path(entry).resolve() for entry in sys.path]
    libraries = [standard, *(path for path in on_path if path.name in ("site-packages", "dist-packages"))]
    programs = [
        Path(prefix, part).resolve()
        for prefix in (sys.prefix, sys.base_prefix)
        for part in ("bin", "lib", "lib64", "pyvenv.cfg", "Python")
    ]
    needed = {*libraries, *programs, _PACKAGE, *(Path(path).resolve() for path in _SYSTEM_FILES)}
    hidden = {path.resolve() for path in (*private, Path.cwd(), _PACKAGE / "notebooks") if path.exists()}
    hidden -= needed
    links.mkdir()
    import_path = []
    for number, library in enumerate(libraries):
        if any(path.is_relative_to(library) for path in hidden):
            library = _linked(library, hidden, links / str(number) / library.name)
        import_path.append(library)
    if _PACKAGE.parent not in libraries:  # An editable install, whose neighbours are not Python's.
        import_path.insert(1, _linked(_PACKAGE, hidden, links / "editable" / _PACKAGE.name).parent)
    return [links, *(part for path in needed for part in _parts(path, hidden))], import_path


def _parts(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """The fewest files and folders that make up `path` without what is `hidden`."""
    if not any(each.is_relative_to(path) for each in hidden):
        yield path
    elif path not in hidden:
        for child in path.iterdir():
            if not child.is_symlink():  # It may lead anywhere.
                yield from _parts(child, hidden)


def _linked(path: Path, hidden: set[Path], copy: Path) -> Path:
    """A `copy` of `path`, made of symbolic links, without what is `hidden`."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    if not any(each.is_relative_to(path) for each in hidden):
        copy.symlink_to(path)
    elif path not in hidden:
        for child in path.iterdir():
            _linked(child, hidden, copy / child.name)
    return copy


if __name__ == "__main__":
    confine(*json.loads(Path(sys.argv[1]).read_text()))
    os.execvp(sys.argv[2], sys.argv[2:])
