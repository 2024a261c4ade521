"""Prints pip constraints that pin what the lessons compute and draw with to Pyodide's own versions."""

import json
from pathlib import Path

LOCK = Path(__file__).parents[1] / "js/node_modules/pyodide/pyodide-lock.json"

packages = json.loads(LOCK.read_bytes())["packages"]
waiting = ["cloudpickle", "ipython", "matplotlib", "msgspec", "pandas", "platformdirs", "tqdm"]
pinned = set()
while waiting:
    if (name := waiting.pop().replace("_", "-").lower()) in packages and name not in pinned:
        pinned.add(name)
        waiting += packages[name]["depends"]
print(*(f"{name}=={packages[name]['version']}" for name in sorted(pinned)), sep="\n")
