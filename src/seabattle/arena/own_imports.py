"""Keeps each hand-in's own modules apart, since two students may both have a `helpers.py`."""

import os
import sys
from pathlib import Path
from types import ModuleType
from typing import ClassVar


class OwnImports:
    """One is active at a time. Its folder is then on the path, and what it imported from there is loaded."""

    _active: ClassVar["OwnImports | None"] = None

    def __init__(self, folder: Path, main: ModuleType, *, works_in_folder: bool) -> None:
        self._folders = [str(folder)]
        self._modules = {main.__name__: main}
        self._working_folder = folder if works_in_folder and folder.is_dir() else None

    def activate(self) -> None:
        if OwnImports._active is self:
            return
        OwnImports.deactivate()
        self._path_before, self._modules_before = list(sys.path), set(sys.modules)
        self._folder_before = Path.cwd()
        # Last on the path, so that a student's `random.py` does not replace Python's.
        sys.path += self._folders
        sys.modules.update(self._modules)
        if self._working_folder:
            os.chdir(self._working_folder)
        OwnImports._active = self

    @staticmethod
    def deactivate() -> None:
        if OwnImports._active:
            OwnImports._active._put_away()
        OwnImports._active = None

    def _put_away(self) -> None:
        added = [entry for entry in sys.path if entry not in self._path_before]
        self._folders = list(dict.fromkeys([*self._folders, *added]))
        own = [name for name in sys.modules.keys() - self._modules_before if self._is_own(name)]
        self._modules = {name: sys.modules.pop(name) for name in own}
        sys.path[:] = self._path_before
        os.chdir(self._folder_before)

    def _is_own(self, name: str) -> bool:
        if name in self._modules:
            return True
        spec = getattr(sys.modules.get(name.split(".")[0]), "__spec__", None)
        if spec is None:
            return False
        places = spec.submodule_search_locations or [spec.origin or ""]  # A package's folder, or a file.
        folders = {Path(folder).absolute() for folder in self._folders}
        return any(Path(place).is_absolute() and Path(place).parent in folders for place in places)
