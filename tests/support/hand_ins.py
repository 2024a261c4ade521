"""Notebooks and folders as students hand them in."""

import json
import re
import zipfile

from seabattle.notebook_files import shipped_notebooks

FORWARDS = "def bot(view, rng):\n    return view.unfired[0]\n"
BACKWARDS = "def bot(view, rng):\n    return view.unfired[-1]\n"
# The top count is on the last square, so notebook 7's `counter` then fires as BACKWARDS does.
RISING_COUNTS = "def counts(view):\n    return np.arange(100).reshape(10, 10)\n\n\n"


def code_cell(source, *tags):
    return {"cell_type": "code", "source": source.splitlines(True), "metadata": {"tags": tags}, "outputs": []}


def notebook(*cells):
    cells = [code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def notebook_7_filled_in():
    """The cells of the shipped notebook, with the student's own `counts` in its exercise."""
    [path] = [path for path in shipped_notebooks() if path.name.startswith("07-")]
    cells = json.loads(path.read_bytes())["cells"]
    [exercise] = [
        cell
        for cell in cells
        if "exercise" in cell["metadata"].get("tags", []) and "def counts(" in "".join(cell["source"])
    ]
    stub = re.compile(r"def counts\(.*?(?=def counter)", re.DOTALL)
    exercise["source"] = stub.sub(RISING_COUNTS, "".join(exercise["source"]))
    return [*cells, code_cell("bot = counter")]


def exported(cells):
    """As a script, with every code cell in turn."""
    return "\n\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def class_of_forty(folder):
    """Fills the folder. Returns how each student's work should fare: `forwards`, `backwards`, or a reason."""
    seven = notebook_7_filled_in()
    uses_helper = "import helpers\ndef bot(view, rng):\n    return view.unfired[helpers.END]"
    from_data = "END = int(open('end.txt').read())\ndef bot(view, rng):\n    return view.unfired[END]"
    copied = (
        "def pick(squares, rng):\n    return squares[-1]\n"
        "def hunter(view, rng):\n    return pick(view.unfired, rng)\n"
    )
    students = {
        "s01": ("forwards", {"s01.py": FORWARDS}),
        "Ayşe": ("forwards", {"Ayşe.py": FORWARDS.replace("return", "print('→'); return")}),
        "s03": ("backwards", {"s03.PY": "\ufeff" + BACKWARDS.replace("\n", "\r\n")}),
        "s04": ("forwards", {"s04.py": FORWARDS.replace("bot", "aim")}),
        "s05": ("backwards", {"s05.py": copied + "check(hunter, under=70)"}),
        "s06": ("backwards", {"s06.py": "%matplotlib inline\n!pip install seabattle\n" + copied}),
        "s07": ("backwards", {"s07.py": "get_ipython().run_line_magic('time', '')\n" + exported(seven)}),
        "s08": ("forwards", {"s08.py": FORWARDS + "if __name__ == '__main__':\n    input()"}),
        "s09": ("SyntaxError", {"s09.py": "def bot(view, rng)\n    return 1"}),
        "s10": ("needs a function called bot", {"s10.py": ""}),
        "s11": ("No module named 'not_installed'", {"s11.py": "import not_installed\n" + FORWARDS}),
        "s12": ("A1 has already", {"s12.py": "def bot(view, rng):\n    return 'A1'"}),
        "s13": (
            "longer than the limit",
            {"s13.py": FORWARDS.replace("return", "while view.history: pass\n    return")},
        ),
        "s14": ("EOFError", {"s14.py": "def bot(view, rng):\n    return input('Square? ')"}),
        "s15": ("backwards", {"s15.ipynb": notebook(*seven)}),
        "s16": ("forwards", {"s16.ipynb": notebook("%%time\n" + FORWARDS, "input()")}),
        "s17": ("backwards", {"s17.ipynb": notebook(FORWARDS, "oops(", BACKWARDS)}),
        "s18": ("forwards", {"s18.ipynb": notebook(FORWARDS, code_cell(BACKWARDS, "solution"))}),
        "s19": (
            "(cell 2, line 2, in bot)",
            {"s19.ipynb": notebook("x = 0", "def bot(view, rng):\n    1 / x")},
        ),
        "s20": ("not a notebook that can be read", {"s20.ipynb": notebook(FORWARDS)[:60]}),
        "s21": ("no function called bot", {"s21.ipynb": notebook("print('hello')")}),
        "s22": ("take off the .txt", {"s22.py.txt": FORWARDS}),
        "s23": ("archive", {"s23.zip": b""}),
        "s24": ("neither a .py file nor a notebook", {"s24.pdf": b"%PDF-1.7"}),
        "s25": ("forwards", {"s25/bot.py": FORWARDS, "s25/.DS_Store": b"\0"}),
        "s26": ("backwards", {"s26/bot.py": BACKWARDS, "s26/old.py": FORWARDS, "s26/report.docx": b"PK"}),
        "s27": ("forwards", {"s27/main.py": uses_helper, "s27/helpers.py": "END = 0"}),
        "s28": ("backwards", {"s28/main.py": uses_helper, "s28/helpers.py": "END = -1"}),
        "s29": (
            "backwards",
            {
                "s29/07-write-a-bot.ipynb": notebook(*seven),
                "s29/.ipynb_checkpoints/07-write-a-bot-checkpoint.ipynb": notebook(FORWARDS),
            },
        ),
        "s30": ("backwards", {"s30/lab/week 7/mine.py": BACKWARDS, "s30/__MACOSX/lab/._mine.py": b"\0"}),
        "s31": ("backwards", {"s31/bot.py": from_data, "s31/end.txt": "-1"}),
        "s32": ("forwards", {"s32_4711_assignsubmission_file/a.py": FORWARDS}),
        "s33": ("SyntaxError", {"s33/work.py": "def aim(view, rng:\n"}),
        "s34": ("neither a .py file nor a notebook", {"s34/screenshot.png": b"\x89PNG"}),
        "s35": ("no function called bot", {"s35/hello.py": "print('hello')"}),
        "s36": ("empty", {}),
        "=s37": ("forwards", {"=s37/bot.py": FORWARDS}),
        "s38": ("ended its process", {"s38/bot.py": "import os\ndef bot(view, rng):\n    os._exit(0)"}),
        "s39": ("forwards", {"s39/bot.py": "import random\n" + FORWARDS, "s39/random.py": "1 / 0"}),
        "s40": (
            "from a folded solution",
            {"s40/a.ipynb": notebook(code_cell(FORWARDS.replace("bot", "model"), "solution"), "bot = model")},
        ),
    }
    for _, files in students.values():
        write_files(folder, files)
    (folder / "s36").mkdir()
    with zipfile.ZipFile(folder / "s23.zip", "w") as archive:
        archive.writestr("bot.py", FORWARDS)
    return {name: fate for name, (fate, _) in students.items()}
