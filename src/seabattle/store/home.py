"""Where stored data lives."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(
        os.environ.get("SEABATTLE_HOME") or platformdirs.user_data_dir("seabattle", False)
    ).expanduser()
