from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

import lossviz
from lossviz.scene.arguments import read_arguments
from tests.driver import CTRL, LEFT, PLAIN, SHIFT, Key


def colour_in(app, table, row, column):
    view = app[table]
    box = view.visualRect(view.model().index(row, column))
    return view.viewport().grab().toImage().pixelColor(box.topLeft() + QPoint(5, 4))


def test_it_opens_on_the_cross_entropy_example(app):
    assert app.loss == "0.9759"
    assert app.cells("targets") == [["cat (0)"], ["pig (2)"], ["dog (1)"]]
    assert app.cells("gradient")[0] == ["−0.1914", "0.1145", "0.0769"]
    verdicts = [app["targets_notes"].notes(row)[0][0] for row in range(3)]
    assert verdicts == ["✓ predicts cat", "✓ predicts pig", "✗ predicts cat"]


def test_typing_moves_everything(launch):
    app = launch(size=(1920, 1080))
    app.show_working()
    views = ["gradient", "landscape", "loss_curve", "gradient_curve", "working"]
    app.click_cell("predictions", 0, 2)
    before = [app[name].grab().toImage() for name in views]
    app.type("2.5")
    app.press(Key.Key_Up)
    logits = [[0.8065, 0.592, 2.5], [0.0985, 0.5246, 0.6277], [0.7537, 0.4928, 0.3823]]
    assert app.loss == f"{lossviz.evaluate('cross_entropy', logits, [0, 2, 1]).value:.4f}"
    assert all(app[n].grab().toImage() != old for n, old in zip(views, before, strict=True))


def test_tab_enter_and_arrows_commit_and_move_on(app):
    app.click_cell("predictions", 0, 0)
    for text, key in [
        ("1", Key.Key_Tab),
        ("2", Key.Key_Return),
        ("3", Key.Key_Right),
        ("4", Key.Key_Tab),
        ("5", Key.Key_Escape),
    ]:
        app.type(text)
        app.press(key)
    assert app.cells("predictions") == [
        ["1.0000", "2.0000", "0.1936"],
        ["0.0985", "3.0000", "4.0000"],
        ["0.7537", "0.4928", "0.3823"],
    ]
    assert app.state.selected == (2, 0)


def test_opening_a_cell_and_leaving_it_keeps_every_digit(launch):
    app = launch("mse", [1 / 3, 1], [0, 0])
    app.click_cell("predictions", 0, 0)
    app.press(Key.Key_F2)
    app.press(Key.Key_Return)
    assert app.document.scene.predictions.values[0, 0] == 1 / 3
    assert not app.document.history.can_undo


def test_a_block_is_copied_and_pasted_as_one_step(app):
    app.click_cell("predictions", 0, 0)
    app.click_cell("predictions", 1, 1, SHIFT)
    app.press(Key.Key_C, CTRL)
    assert QApplication.clipboard().text() == "0.8065\t0.592\n0.0985\t0.5246"
    app.click_cell("predictions", 1, 1)
    app.press(Key.Key_V, CTRL)
    assert app.cells("predictions")[2] == ["0.7537", "0.0985", "0.5246"]
    app.press(Key.Key_Z, CTRL)
    assert app.loss == "0.9759"


def test_scrubbing_is_one_undo_step(app):
    app.scrub("predictions", 1, 1, 50)
    assert app.cells("predictions")[1][1] == "1.5200"
    assert app.document.history.count() == 1


def test_scrubbing_stays_in_the_domain(launch):
    app = launch("model-1")
    app.scrub("predictions", 0, 0, 900)
    assert app.cells("predictions")[0] == ["0.999", "0.0004", "0.0006"]
    assert app["predictions_notes"].notes(0)[0][0] == "Σ 1"


def test_rows_and_classes_come_and_go(app):
    app.click("add_row")
    app.click("add_column")
    assert (len(app.cells("gradient")), len(app.cells("gradient")[0])) == (4, 4)
    app.click_cell("predictions", 3, 3)
    actions = {action.text(): action for action in app["predictions"].menu().actions()}
    actions["Remove row 4"].trigger()
    actions["Remove class 3"].trigger()
    assert app.loss == "0.9759"


def test_a_class_is_renamed_in_its_header_and_stays_text(app):
    header = app["predictions"].horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(20, 5))
    QTest.mouseDClick(header.viewport(), LEFT, PLAIN, QPoint(20, 5))
    assert header.findChild(QLineEdit).hasFocus()
    app.type("<b>猫</b>")
    app.press(Key.Key_Return)
    assert app.cells("targets")[0] == ["<b>猫</b> (0)"]
    app.show_plots()
    assert app["landscape"].axes[0].title == "logit of <b>猫</b>, row 1"


def test_targets_switch_between_class_and_one_hot(app):
    app.click("targets_form", "One-hot")
    assert app.cells("targets")[1] == ["0", "0", "1"]
    assert app.loss == "0.9759"
    app.enter("targets", 0, 1, "0.5")
    app.click("targets_form", "Class")
    assert "Row 1 is not a single 1" in app.status
    assert app.cells("targets")[0][1] == "0.5"


def test_the_gradient_is_coloured_by_sign_and_size(app):
    negative, large, small = (
        colour_in(app, "gradient", *cell) for cell in [(2, 1), (2, 0), (0, 2)]
    )
    assert negative.blue() > negative.red()
    assert large.red() > large.blue()
    assert large.lightness() < small.lightness()


@pytest.mark.parametrize(
    ("example", "table", "text", "cause"),
    [
        (
            "cross-entropy",
            "predictions",
            "oops",
            "Predictions, row 2, cat (0): “oops” is not a number.",
        ),
        ("bce", "predictions", "1.5", "1.5 is not a probability"),
        ("cross-entropy", "targets", "7", "Targets, row 2: class 7 does not exist"),
    ],
)
def test_bad_input_is_marked_kept_and_never_shown_as_a_result(launch, example, table, text, cause):
    app = launch(example)
    before = app.loss
    app.enter(table, 1, 0, text)
    assert cause in app.status
    assert app.cells(table)[1][0].startswith(text)
    assert colour_in(app, table, 1, 0) == app.window.theme.palette.error_fill
    assert {app.loss, *app.cells("gradient")[0]} == {"—"}
    assert app["landscape"].point is None
    assert not app["working"].blocks
    app.trigger("undo")
    assert app.loss == before


def test_the_missing_cells_of_a_shorter_table_are_marked_and_can_be_filled(launch):
    app = launch("mse", [1, 2, 3], [1, 2])
    assert "3 rows of Predictions, but 2 rows of Targets" in app.status
    assert colour_in(app, "targets", 2, 0) == app.window.theme.palette.error_fill
    app.enter("targets", 2, 0, "6")
    assert app.loss == "3.0000"


def test_models_take_text(app):
    model = app["predictions"].model()
    assert model.setData(model.index(0, 0), "−1/2")
    assert app.cells("predictions")[0][0] == "−0.5000"


def test_a_negative_scroll_offset_paints_only_real_cells(app):
    view = app["predictions"]
    view.verticalHeader().setOffset(-2 * view.verticalHeader().defaultSectionSize())
    assert view.visible_rows().start == 0


def test_a_cell_cut_by_either_edge_shows_no_part_of_its_number(app, monkeypatch):
    app.document.load("", read_arguments("mse", ([[-1.5] * 12], [[0] * 12]), {}))
    view, painted = app["predictions"], []
    monkeypatch.setattr(
        "lossviz.ui.tables.cell_view.paint_cells",
        lambda *arguments: painted.append(arguments[-1][0]),
    )
    for column, cut in ((11, 0), (0, -1)):
        app.click_cell("predictions", 0, column)
        view.viewport().repaint()
        assert view.viewport().width() % view.names.defaultSectionSize() > 1
        assert painted[-1][cut].content == ""
        assert painted[-1][-1 - cut].content == -1.5


def test_an_edit_that_closes_an_open_editor_undoes_in_order(app):
    start = app.document.scene
    app.click_cell("predictions", 0, 2)
    app.type("7")
    app.state.selected = (2, 0)
    app.document.edit("", lambda scene: replace(scene, activation="log_softmax"))
    end = app.document.scene
    assert end.predictions.value((0, 2)) == 7
    for step in ("undo", "undo"):
        app.trigger(step)
    assert app.document.scene == start
    for step in ("redo", "redo"):
        app.trigger(step)
    assert app.document.scene == end


def test_a_half_typed_number_stays_out_of_the_scene_that_is_opened_next(app):
    app.click_cell("predictions", 0, 2)
    app.type("7")
    app.document.load("", opened := read_arguments("mse", (np.ones((3, 3)), np.ones((3, 3))), {}))
    assert app.document.scene == opened
    app.trigger("undo")
    assert app.document.scene.predictions.value((0, 2)) == 7
