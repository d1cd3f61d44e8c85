"""Nothing is left out without a sign, and what is visible adds up to what is shown."""

import re
from dataclasses import replace

import numpy as np
import pytest

from lossviz.analysis.explain.working import working
from lossviz.files.built_in.examples import examples
from lossviz.files.built_in.presets import training_of
from lossviz.losses.catalogue import LOSSES
from lossviz.scene import structure
from lossviz.scene.arguments import example_scene
from lossviz.scene.table import Table
from lossviz.ui.explore.working_panel import WorkingPanel
from tests.driver import Driver
from tests.ui.legibility import faults, painted_texts

FIRST_STEPS = [Driver.show_working]

SIZE = (1920, 1080)
RANDOM = np.random.default_rng(0)


def worked_out(expression):
    python = expression.translate(str.maketrans({"−": "-", "×": "*", "√": "root"}))
    return eval(python, {"root": np.sqrt})


def grown(name, rows, columns):
    """The loss's example, with more rows and columns of unequal numbers."""
    scene = replace(example_scene(name, LOSSES[name].example), row_names=())
    while scene.predictions.shape[0] < rows:
        scene = structure.add_row(scene)
    while scene.predictions.shape[1] < columns:
        scene = structure.add_column(scene)
    numbers = np.random.default_rng(1).uniform(0.1, 0.9, (rows, columns))
    return scene.with_tables({"predictions": Table(numbers)})


def test_a_new_row_is_announced_and_added(launch):
    app = launch(size=SIZE)
    app.click("add_row")
    assert 3 in app["predictions"].visible_rows()
    assert app.state.selected == (3, 0)
    app.click_cell("predictions", 0, 0)
    assert {
        "… 1 more row below",
        "1.0986 stands for the other rows",
        "(0.8539 + 0.9127 + 1.1611 + 1.0986) / 4",
    } <= set(painted_texts(app["working"]))


@pytest.mark.parametrize("name", [name for name in LOSSES if not LOSSES[name].takes_boxes()])
def test_visible_terms_and_the_rest_make_the_loss(launch, name):
    app = launch(grown(name, 11, 13), size=SIZE)
    evaluation = app.document.evaluation
    for cell in [(0, 0), (4, 6), (10, 12)]:
        app.state.select(cell)
        *grids, total = app["working"].blocks
        texts = painted_texts(app["working"])
        rests = map(worked_out, total.remark.partition(" stands for ")[0].split(", "))
        shown = [
            sum(each.content for row in grid.cells for each in row)
            for grid in grids[-len(evaluation.sums) :]
        ]
        assert np.add(shown, list(rests)) == pytest.approx(evaluation.sums, abs=1e-4)
        assert worked_out(total.lines[0]) == pytest.approx(evaluation.value, abs=3e-4)
        rows = [
            int(label.split()[0]) for label in [g for g in grids if g.row_labels][-1].row_labels
        ]
        left_out = re.findall(r"(\d+) more rows? (\w+)", " ".join(texts))
        assert {side: int(count) for count, side in left_out} == {
            side: count
            for side, count in [("above", rows[0] - 1), ("below", 11 - rows[-1])]
            if count
        }
        first = max(place for place, grid in enumerate(grids) if grid.row_labels)
        cut_sides = sum(
            not grid.headers[end].endswith(last)
            for grid in grids[first:]
            for end, last in [(0, (" 0", "cat")), (-1, " 12")]
            if grid.headers
        )
        folded = sum(grid.title.endswith("earlier steps") for grid in grids)
        assert texts.count("…") == cut_sides * len(rows) + folded


def long_working(launch, rows, columns, screen, size):
    """Log-softmax, and smoothed targets: more steps than a strip has room for as tables."""
    logits = np.random.default_rng(2).normal(size=(rows, columns))
    options = {"label_smoothing": 0.1}
    app = launch("cross_entropy", logits, np.arange(rows) % columns, size=screen, **options)
    panel = app.window.findChild(WorkingPanel)
    panel.setFixedSize(*size)
    panel.show()
    app.settle()
    return app


def test_a_long_working_follows_the_selected_row(launch):
    app = long_working(launch, 11, 13, SIZE, (2100, 190))
    app.state.select((4, 7))
    view, steps = app["working"], working(app.document.evaluation, range(4, 5)).steps
    *inner, terms, _ = view.blocks
    assert view.zoom == 1
    assert len(inner) >= len(steps) - 2
    for grid, step in zip(inner[::-1], steps[-2::-1], strict=False):
        numbers = step.values[0, 6:9] if step.values.size > 1 else step.values[0]
        assert grid.title == str(step.title)
        assert [cell.content for (cell,) in grid.cells] == pytest.approx(numbers)
    assert (*inner[0].headers, *inner[0].row_labels) == (
        "row 5 [4]",
        "class 6",
        "class 7",
        "class 8",
    )
    assert inner[0].footer == "… 6 earlier columns    … 4 later columns"
    assert list(terms.row_labels) == ["4 [3]", "5 [4]", "6 [5]"]


@pytest.mark.parametrize("shape", [(3, 3), (11, 13)])
def test_a_long_working_wraps_and_labels_each_line(launch, shape):
    view = long_working(launch, *shape, (1280, 720), (850, 480))["working"]
    steps = working(view.document.evaluation, range(1)).steps
    assert view.zoom == 1
    titles = [str(step.title) for step in steps[1:]]
    assert [block.title for block in view.blocks[:-1]][-len(titles) :] == titles
    assert sum(bool(block.row_labels) for block in view.blocks[:-1]) > 1


def test_early_steps_give_way_with_a_sign_before_the_text_shrinks(launch):
    app = long_working(launch, 3, 3, SIZE, (1050, 190))
    view, steps = app["working"], working(app.document.evaluation, range(1)).steps
    sign, *grids, _ = view.blocks
    left_out = len(steps) - 1 - len(grids)
    assert (view.zoom, sign.title) == (1, f"{left_out} earlier steps")
    app.state.hide_results(True)
    for revealed in range(len(steps)):
        hidden = [grid.title for grid in view.blocks[:-1] if grid.cells[0][0].content == "?"]
        expected = [str(step.title) for step in steps[revealed + 1 :]]
        assert hidden == [block.title for block in view.blocks if block.title in expected]
        app.trigger("reveal")


def test_rows_go_by_their_names(launch):
    app = launch(replace(examples()["mse"].scene, row_names=("Monday",)), size=SIZE)
    assert list(app["working"].blocks[0].row_labels[:2]) == ["Monday", "2"]


def drawer(launch):
    app = launch(size=SIZE)
    panel = app.window.findChild(WorkingPanel)
    app.click("hide_working")
    app.settle()
    return app, panel


def test_the_drawer_opens_on_the_view_asked_for_and_hides(launch):
    app, panel = drawer(launch)
    views = {"Code": "code", "Chain rule": "chain_rule", "Show the working": "working"}
    for text, name in views.items():
        assert panel.height() < 2.5 * app.window.theme.em
        app.click("working_drawer", text)
        assert [each for each in views.values() if app[each].isVisible()] == [name]
        assert not [each for each in faults(app.window, 0) if each.startswith("squeezed")]
        app.click("hide_working")
        app.settle()
    panel.set_foldable(False)
    assert (app["working"].isVisible(), app["hide_working"].isVisible()) == (True, False)


def test_a_closed_drawer_does_no_work_until_a_step_is_revealed(launch):
    app, _ = drawer(launch)
    before = app["working"].blocks
    app.enter("predictions", 0, 0, "2")
    app.state.hide_results(True)
    assert app["working"].blocks is before
    app.trigger("reveal")
    assert app["working"].isVisible()
    assert app["working"].blocks is not before
    app.click("hide_working")
    app.click_cell("predictions", 1, 1)
    assert not app["working"].isVisible()


def test_a_huge_visible_term_does_not_swallow_the_rest(launch):
    app = launch("l1", [1e20, 0, 0, 1, 2, 3, 4], [0] * 7, size=SIZE)
    assert "10 stands for the other rows" in painted_texts(app["working"])


def test_the_chain_rules_products_add_up(launch):
    app = launch(
        "mse", RANDOM.normal(size=(1, 30)), [np.eye(30)[25]], activation="softmax", size=SIZE
    )
    app.click("working_tabs", "Chain rule")
    app.state.select((0, 14))
    grid = app["chain_rule"].blocks[0]
    assert grid.headers[-1] == "the rest"
    products = [cell.content for cell in grid.cells[2]]
    assert sum(products) == pytest.approx(app.document.evaluation.gradient()[0, 14])


def test_a_chart_of_some_points_says_so(launch):
    app = launch("mse", np.arange(5000), np.zeros(5000), size=SIZE)
    app.trigger("diagnose")
    assert app["scatter_hint"].text().startswith("A sample of 2,000")
    training = replace(training_of(app.document.scene), points=Table(np.ones((3001, 3))), steps=1)
    app.document.load("", examples()["mse"].scene.with_pages(training=training))
    app.trigger("train")
    assert "At most 3,000 of the 3,001 points are drawn." in painted_texts(app.window)
