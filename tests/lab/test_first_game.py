import pytest

from seabattle.launch.first_games import cells_for_first_game, shadowing_modules

IMPORT = "import seabattle as sb"


@pytest.mark.parametrize(
    ("cells", "chosen"),
    [
        ([IMPORT, "sb.simulate(sb.bots.hard)", "sb.SeaBattle()", "sb.Armada()"], [0, 2]),
        ([IMPORT, "g = sb.Game()", "g.fire('A1')", "other = 1", "sb.SeaBattle(game=g)"], [0, 1, 2, 4]),
        ([IMPORT, "n = 1", "n = 2", "n += 1", "n = n * 2", "sb.Drill(seed=n)"], [0, 2, 3, 4, 5]),
        ([IMPORT, "N = 1", "view = 2", "def bot(view): return N", "sb.watch(bot, bot)"], [0, 1, 3, 4]),
        ([IMPORT, "s = 1", "w = sb.SeaBattle()\nfor s in 'AB': w.fire(s)"], [0, 2]),
        ([IMPORT, "def later(): return sb.Armada()", "%time 1", "sb.Analyser()"], [0, 3]),
        ([IMPORT, "def bot(view): return N", "N = 1", "M = 2", "sb.watch(bot, bot)"], [0, 1, 2, 4]),
        ([IMPORT, "a = 1", "b = 2\nprint(a)", "sb.Drill(seed=b)"], [0, 1, 2, 3]),
        (["from seabattle import Armada", "Armada()"], [0, 1]),
        ([IMPORT, "sb.count_map(view)"], []),
    ],
)
def test_the_first_game_runs_with_only_the_cells_that_it_needs(cells, chosen):
    assert cells_for_first_game(cells) == [cells[index] for index in chosen]


def test_only_a_file_named_after_a_real_module_is_a_shadow(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for name in "my_bot.py", "numpy.py", "random.py", "seabattle/__init__.py", "code/notes.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert shadowing_modules(tmp_path) == ["numpy", "random", "seabattle"]
