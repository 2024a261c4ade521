from io import BytesIO

import matplotlib.style
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from PIL import Image

import seabattle as sb
from seabattle import armada
from seabattle.sea.chart import Shading, ink_on
from seabattle.sea.pictures.plots import drawn_png
from seabattle.sea.pictures.shapes import numbers, shapes
from tests.support.positions import prepared

VIEW = sb.View.from_marks(sb.SEA_BATTLE, misses=["E5", "C7"], sunk=["A1-C1"])
SIGNED = Shading(np.array([[-1.0, 1.0]]), "")
STEPS = np.linspace(0, 1, 256)
AWKWARD_STYLE = ["dark_background", {"text.usetex": True, "image.origin": "lower", "savefig.bbox": "tight"}]


def luminance(colours):
    linear = np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def axes():
    return Figure().add_subplot()


def forecast():
    game = armada.Game(armada.RULES, "A1-D1 A3-C3 A5-B5 A7-B7", "A8-D8 C4-E4 G1-H1 H6-H7")
    for orders in [armada.Fire("C4"), armada.Fire("G3"), armada.Fire("E5")], []:
        game.send(0, orders)
        game.send(1, [armada.Fire("A1")])
    return armada.forecast(game.view(0))


def test_the_scale_is_matplotlibs_and_lightens_steadily_from_zero_both_ways():
    assert np.allclose(SIGNED.colours(STEPS), matplotlib.colormaps["YlGnBu_r"](STEPS)[:, :3], atol=0.005)
    for sign in 1, -1:
        assert (np.diff(luminance(SIGNED.colours(sign * STEPS))) > 0).all()


def test_every_number_has_a_contrast_of_four_and_a_half():
    for colour in SIGNED.colours(np.linspace(-1, 1, 2001)):
        square = luminance(colour) + 0.05
        assert (square / 0.05 if ink_on(colour) == "black" else 1.05 / square) >= 4.5


def test_a_plot_numbers_the_squares_that_are_not_zero_and_paints_the_rest_deepest():
    heat = sb.count_map(VIEW)
    ax = heat.plot(axes())
    written = {text.get_position()[::-1]: text.get_text() for text in ax.texts}
    assert written == {square: str(heat.counts[square]) for square in VIEW.unfired if heat.counts[square]}
    [image] = ax.images
    assert matplotlib.colors.to_hex(image.to_rgba(image.get_array())[4, 4]) == "#081d58"


def test_hards_percentages_can_share_a_scale_with_the_exact_odds():
    hards = sb.count_map(VIEW).plot(axes(), percent=True, vmax=0.4)
    for ax in hards, sb.exact_map(VIEW).plot(axes(), vmax=0.4), forecast().plot(axes(), vmin=0, vmax=0.4):
        assert ax.images[0].get_clim() == (0, 0.4)
        assert ax.images[0].colorbar.ax.get_ylabel().startswith("probability")
    assert (hards.images[0].get_array() == sb.count_map(VIEW).chances).all()


@pytest.mark.parametrize(
    "options", [{"vmax": 0}, {"vmax": "1"}, {"vmin": np.nan}, {"vmin": 5, "vmax": 2}, {"percent": "yes"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(sb.SeaBattleError):
        sb.count_map(VIEW).plot(axes(), **options)


def test_a_small_probability_does_not_read_as_zero():
    assert [SIGNED.number(value) for value in (0.001, 0.237, -0.03)] == ["<1", "24", "−3"]


def test_no_number_lies_on_a_clue():
    chart = forecast()._chart()
    assert any(chart.heat.values[square] for square in chart.marks["hit"])
    clues = [Path(shape.points) for shape in shapes(chart) if shape.fill and shape.width > 0.02]
    for x, y, _, _, size in numbers(chart):
        box = matplotlib.transforms.Bbox([[x - size / 2, y - size / 2], [x + size / 2, y + size / 2]])
        assert x % 1 or not any(clue.intersects_bbox(box) for clue in clues)


def test_a_users_style_changes_none_of_our_pngs():
    values = [sb.count_map(VIEW), sb.review(prepared("I10", "J1")), sb.simulate(sb.bots.hard, games=3)]
    plain = [value._repr_png_() for value in values]
    with matplotlib.style.context(AWKWARD_STYLE):
        assert [value._repr_png_() for value in values] == plain
        assert matplotlib.rcParams["text.usetex"]


def test_a_plot_in_a_dark_style_has_a_dark_ground_and_needs_no_latex(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with matplotlib.style.context(AWKWARD_STYLE):
        picture = Image.open(BytesIO(drawn_png(sb.exact_map(VIEW).plot)))
    assert picture.getpixel((0, 0)) == (0, 0, 0, 255)
