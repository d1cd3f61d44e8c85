"""Arrows, frames, labels and strokes say what the numbers do."""

import numpy as np
import pytest
from pyqtgraph import PlotCurveItem
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

from lossviz.analysis.landscape.framing import cell_spans, default_axes
from lossviz.scene.entry import type_cells
from lossviz.ui.plots import painting
from tests.cases import evaluation_of
from tests.driver import Driver, Key
from tests.ui.legibility import painted_texts

FIRST_STEPS = [Driver.show_plots]

SIZE = (1920, 1080)


def calls_of(monkeypatch, name):
    """The arguments of each later call of a function of `painting`, without the painter."""
    calls = []
    monkeypatch.setattr(painting, name, lambda _, *given: calls.append(given))
    return calls


def test_the_arrow_grows_with_the_gradient(launch, monkeypatch):
    app = launch("mse", size=SIZE)
    plot, arrows, lengths = app["landscape"], calls_of(monkeypatch, "bold_arrow"), []
    app.grab(plot, plot.position_of(plot.point))
    for point in [(2, 2), (2.3, 2), (2.6, 2), (4, 2), (4.9, 2), (4.9, 4.9)]:
        app.move(plot, plot.position_of(point))
        arrows.clear()
        painted_texts(plot.parent())
        lengths.append(np.hypot(*arrows[0][1]) if arrows else 0)
    assert lengths[0] == 0
    assert (np.diff(lengths) > 2).all()
    assert lengths[2] == pytest.approx(2 * lengths[1], rel=0.15)


@pytest.mark.parametrize("name", ["landscape", "terrain0"])
def test_arrows_keep_their_scale_while_a_drag_reshapes_the_ground(launch, monkeypatch, name):
    app = launch("gaussian_nll", [0, 1], [2, 2], [1, 1], size=SIZE)
    if name == "landscape":
        handle, start = app["variance"], app.centre("variance", 0, 0)
        app.click_cell("variance", 0, 0)
    else:
        app.show_train("saturated")
        handle, start = app["fit0"], app["fit0"].position_of((1, 0)).toPoint()
    app.rest()
    plot, fields = app[name], calls_of(monkeypatch, "arrow_field")

    def scale():
        """The gradient that a full-length arrow stands for, from the shorter arrows."""
        painted_texts(plot.parent())
        lengths, sizes = np.hypot(*fields[-1][1].T), np.hypot(*plot.map.arrow_slopes.T)
        return np.nanmedian(sizes / lengths ** (1 / 0.7)), np.median(sizes)

    before = scale()
    app.grab(handle, start)
    for pixels in (30, 90):
        app.move(handle, start + QPoint(pixels, 0))
    after = scale()
    assert after[1] != pytest.approx(before[1], rel=0.02)
    assert after[0] == pytest.approx(before[0])


@pytest.mark.parametrize("moves_all", [True, False])
@pytest.mark.parametrize(
    ("example", "rate"),
    [("cross-entropy", "0.3"), ("cross-entropy", "30"), ("mse", "3.1"), ("model-1", "0.05")],
)
def test_a_descent_stays_in_the_frame(launch, example, rate, moves_all):
    app = launch(example, size=SIZE)
    app.choose_from_menu("landscape_options", "Show the step and the learning rate")
    app.fill("descent_rate", rate)
    if not moves_all:
        app.choose_from_menu("landscape_options", "Move only these two numbers")
    for step in (1, 2, 5, 20, 100, 50):
        app["descent_slider"].setValue(step)
        landscape = app["landscape"]
        assert all(map(landscape.holds, landscape.trails[0].points))
        for plot in (app["loss_curve"], app["gradient_curve"]):
            assert plot.holds(plot.point)
            assert np.mean([plot.holds(each) for each in plot.trace.points]) > 0.9


@pytest.mark.parametrize(
    ("loss", "tables", "options", "framed", "widest"),
    [
        ("mse", ([210, 340], [2, 2]), {}, [(2, 210), (2, 340)], 520),
        ("mse", ([210, 340], [200, 350]), {}, [(200, 210), (340, 350)], 20),
        ("mse", ([210, 340], [210, 340]), {}, [(210, 210), (340, 340)], 70),
        ("l1", ([210, 340], [9000, 9000]), {}, [(210, 9000), (340, 9000)], 14_000),
        ("poisson_nll", ([210, 340], [3, 400]), {"log_input": False}, [(3, 210), (340, 400)], 320),
        ("cross_entropy", ([[1000, 1002, 999]], [0]), {}, [(1000, 1002)] * 2, 10),
        ("cross_entropy", ([[210, 340, -np.inf]], [0]), {}, [(210, 340)] * 2, 200),
        ("cross_entropy", ([[1e17, 1e17]], [0]), {}, [(1e17, 1e17)] * 2, 2e17),
        ("bce_with_logits", ([210, 340], [0, 0]), {}, [(0, 340)] * 2, 450),
        ("margin_ranking", ([210, 215], [220, 205], [1, 1]), {}, [(205, 220)] * 2, 25),
    ],
)
def test_axes_frame_the_data_and_the_minimum(loss, tables, options, framed, widest):
    evaluation = evaluation_of(loss, *tables, **options)
    spans = cell_spans(evaluation, default_axes(evaluation))
    for (low, high), (least, most) in zip(spans, framed, strict=True):
        assert low < least <= most < high <= low + widest


@pytest.mark.parametrize("is_presenting", [False, True])
def test_a_slope_that_is_not_the_gradient_has_another_name(launch, is_presenting):
    app = launch("model-1", size=SIZE)
    app.state.select((0, 0))
    if is_presenting:
        app.present(SIZE)
        app.window.pages.current.turn(1)
    texts = " ".join(painted_texts(app.window))
    assert "fixed-sum slope 0.4762" in texts
    assert "gradient, this cell alone: 0 " in f"{texts} "
    assert "fixed-sum downhill" in texts
    assert "−∇L" not in texts


def test_a_slope_that_is_the_gradient_keeps_its_name(launch):
    assert {"slope −0.1914", "−∇L"} <= set(painted_texts(launch(size=SIZE).window))


def test_compares_curves_are_equally_thick_when_presenting(app):
    app.trigger("compare")
    app.present(SIZE)
    items = [item for name in ("values", "slopes") for item in app[f"chart_{name}"].items()]
    widths = [item.opts["pen"].widthF() for item in items if isinstance(item, PlotCurveItem)]
    assert widths == [app.window.theme.line] * 6


STEPS = np.linspace(0, 1, 5001)


@pytest.mark.parametrize(
    "heights",
    [
        np.exp(30 * STEPS).clip(max=20_000),
        900 * np.sin(30 * STEPS),
        900 * np.exp(-40 * STEPS) + 0.01 * (-1) ** np.arange(5001),
    ],
    ids=["steep", "wavy", "trembling"],
)
def test_a_smooth_curve_is_never_thinned(monkeypatch, heights):
    strokes = calls_of(monkeypatch, "segments")
    painting.curve(None, np.stack([1000 * STEPS, heights], axis=1), QColor(), 6)
    ((ends, _, width),) = strokes
    assert width == 6
    assert len(ends) < 1500


def test_only_the_zigzag_of_a_run_is_thinned(monkeypatch):
    strokes = calls_of(monkeypatch, "segments")
    heights = np.where(STEPS < 0.3, 900 * np.exp(-9 * STEPS), 50 * (-1) ** np.arange(5001))
    painting.curve(None, np.stack([1000 * STEPS, heights], axis=1), QColor(), 6)
    thick = np.vstack([ends for ends, _, width in strokes if width == 6])
    assert len(thick) < 100
    assert np.abs(thick[:, 2] - thick[:, 0]).sum() == pytest.approx(300, abs=2)


def test_the_colours_reach_down_to_the_loss_after_a_descent(app):
    for step in range(10, 101, 10):
        app["descent_slider"].setValue(step)
    app.rest()
    assert app["landscape"].colours.low < float(app.loss) + 0.05


def test_the_frame_follows_a_typed_target(launch):
    app = launch("mse", [210, 340], [2, 3])
    for row, text in enumerate(["200", "350"]):
        app.enter("targets", row, 0, text)
    assert np.ptp(app["landscape"].spans, axis=1).max() < 50


def test_an_axis_keeps_nothing_of_a_smaller_layout(launch):
    app = launch("model-1", size=(1920, 1080))
    for action in ("compare", "add_step", "explore", "add_step"):
        app.trigger(action)
    app.click("lesson_back")
    app.window.theme.set_presenting(True)
    app.press(Key.Key_PageDown)
    plot = app["picture0"]
    shown = plot.grab().toImage()
    plot.restyle()
    assert plot.grab().toImage() == shown


def test_a_faulty_file_shows_nothing_of_the_scene_before_it(launch):
    app = launch(size=SIZE)
    scene = app.document.scene
    faulty = type_cells(scene, "predictions", {(1, 1): "nan"})
    app.document.edit("", lambda _: faulty)
    assert "costs 0.854" in painted_texts(app.window)
    app.document.undo()
    app.document.load("", faulty)
    assert "costs 0.854" not in painted_texts(app.window)
    plot = app["landscape"]
    middle = plot.box.geometry().center().toPoint()
    image = plot.grab().toImage()
    assert image.pixelColor(middle.x(), middle.y() + 40) == app.window.theme.palette.card
