import numpy as np

from seabattle.notebook_code import Dependencies, statements_in

START = ["a = [1]", "b = [2]", "c = [3]", "def f(): return 0", "def g(x=0): pass"]
STEPS = [
    "{x} = [{n}]",
    "{x} = [sum({y}) + f()]",
    "{x} = [each + {n} for each in {y}]",
    "{x} = sorted({y}, key=lambda each: each * {z}[0] % 7)",
    "{x}.append({y}[-1])",
    "{x}[0] += {n}",
    "{x} += [{n}]",
    "if {y}[0] % 2: {x} = [{n}]",
    "for n in range(2): {x}[0] += n + {y}[0]",
    "def f(): return sum({y}) + {n}",
    "def f(n={y}[0]): return n + {z}[0]",
    "def g(x=0): {x}.append({n})",
    "def g(x=[0]): x[0] += {y}[0]",
    "g()",
    "g({x})",
    "print({x}, f())",
]


def run(lines):
    names = {"print": lambda *_: None}
    exec("\n".join(lines), names)
    return names["a"], names["f"]()


def test_the_statements_kept_give_what_the_whole_program_gives():
    rng, dropped = np.random.default_rng(0), 0
    for _ in range(400):
        steps = [
            step.format(n=rng.integers(100), **dict(zip("xyz", rng.choice(list("abc"), 3), strict=True)))
            for step in rng.choice(STEPS, 10)
        ]
        lines = START + steps
        kept = [lines[index] for index in sorted(Dependencies(statements_in(lines)).of_names("af"))]
        assert run(kept) == run(lines), "\n".join(lines)
        assert not any(line.startswith("print") for line in kept)
        dropped += len(lines) - len(kept)
    assert dropped > 400 * 5
