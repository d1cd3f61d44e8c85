from dataclasses import replace
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from lossviz.files.scenes.scene_file import open_file
from lossviz.scene.lesson import Lesson, Step
from lossviz.ui.lessons.step_editor import StepEditor
from lossviz.ui.window import language as ui_language
from tests.cases import scene_of
from tests.driver import CTRL, PLAIN, SHIFT, Key
from tests.ui.legibility import faults, painted_texts


def caption(app):
    return app["caption"].accessibleName()


def play_tables(app):
    """A lesson of three steps on one scene."""
    steps = [Step(f"L1 is $loss, step {n}.", ("value", "tables", "curves")) for n in (1, 2, 3)]
    first = replace(steps[0], scene=scene_of("l1", [0], [2]))
    app.window.pages.play(Lesson("Tables", (first, *steps[1:])))


def test_captions_follow_edits_which_survive_stepping_back(app):
    play_tables(app)
    app.press(Key.Key_PageDown)
    app.click_cell("predictions", 0, 0)
    app.type("1.5")
    assert not QApplication.focusWidget().testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    app.press(Key.Key_PageDown)
    app.press(Key.Key_PageUp)
    assert caption(app) == "L1 is 0.5, step 2."
    app.press(Key.Key_1, CTRL)
    assert app.loss == "0.9759"
    assert not app.window.isWindowModified()


def test_results_are_hidden_and_the_working_revealed_step_by_step(app):
    app.present((1280, 720))
    app.press(Key.Key_PageDown)
    app.press(Key.Key_PageDown)
    app.press(Key.Key_H)
    for revealed in range(7):
        assert app.loss == "?"
        grids = [block for block in app["working"].blocks[:-1] if block.title != "logits"]
        assert [grid.cells[0][0].content != "?" for grid in grids] == [
            at < revealed for at in range(6)
        ]
        app.press(Key.Key_W)
    assert app.loss == "0.9759"


def test_w_turns_to_the_working_and_leaving_shows_the_results_again(app):
    app.present((1280, 720))
    app.press(Key.Key_W)
    assert (app["working"].isVisible(), app.loss) == (True, "?")
    app.press(Key.Key_Escape)
    assert app.loss == "0.9759"


def test_presenter_keys(app):
    app.present((1280, 720))
    assert not app.window.menuBar().isVisible()
    app.press(Key.Key_B)
    assert app.window.grab().toImage().pixelColor(600, 400).name() == "#000000"
    app.press(Key.Key_PageDown)
    assert app["picture0"].isVisible()
    app.press(Key.Key_P)
    assert app["pointer"].isVisible()
    app.press(Key.Key_K)
    assert "Blank the screen" in app["keys"].text()
    app.press(Key.Key_Escape)
    app.press(Key.Key_Z)
    assert not app["predictions"].isVisible()
    app.press(Key.Key_Escape)
    app.click_cell("predictions", 0, 0)
    app.type("5")
    app.press(Key.Key_Escape)
    assert (app.window.theme.presenting, app.loss) == (True, "0.9759")
    app.press(Key.Key_Escape)
    assert app.window.menuBar().isVisible()


def presented_lesson(app):
    play_tables(app)
    app.present((1280, 720))
    app.press(Key.Key_PageDown)
    return app.window.pages.player.playback


@pytest.mark.parametrize("keys", [(Key.Key_Right, Key.Key_Left), (Key.Key_Down, Key.Key_Up)])
def test_arrows_turn_the_step_whatever_has_the_focus(app, keys):
    player = presented_lesson(app)
    scene = app.window.pages.active.document.scene
    takers = [
        each
        for each in app.window.findChildren(QWidget)
        if each.isVisible() and each.focusPolicy() != Qt.FocusPolicy.NoFocus
    ]
    assert {app["predictions"], app["contents_link"]} <= set(takers)
    for widget in filter(isValid, takers):
        widget.setFocus()
        for key, place in zip(keys, (2, 1), strict=True):
            app.press(key)
            assert player.place == place
    assert app.window.pages.active.document.scene is scene


def test_arrows_on_a_plot_edit_only_outside_a_presentation(app):
    app.show_plots()
    app.present((1280, 720))
    app["landscape"].setFocus()
    app.press(Key.Key_Right)
    assert (app.loss, app["picture0"].isVisible()) == ("0.9759", True)
    app.press(Key.Key_Escape)
    app.window.activateWindow()
    app["landscape"].setFocus()
    app.press(Key.Key_Right)
    assert app.loss != "0.9759"


def test_arrows_stay_with_a_cell_that_is_typed_in(app):
    player = presented_lesson(app)
    app.click_cell("predictions", 0, 0)
    app.type("15")
    app.press(Key.Key_Left)
    app.type(".")
    app.press(Key.Key_Down)
    assert (player.place, app.window.pages.active.document.scene.predictions.value((0, 0))) == (
        1,
        1.5,
    )
    app.press(Key.Key_Down)
    assert player.place == 2


def test_a_field_gives_the_arrows_back_after_enter(app):
    app.present((1280, 720))
    app.press(Key.Key_Right)
    app.press(Key.Key_Right)
    field = app["label_smoothing"]
    field.setFocus()
    field.selectAll()
    app.type("01")
    app.press(Key.Key_Left)
    app.type(".")
    app.press(Key.Key_Down)
    assert (field.isVisible(), field.text()) == (True, "0.1")
    app.press(Key.Key_Return)
    app.press(Key.Key_Right)
    assert app["chain_rule"].isVisible()


@pytest.mark.parametrize("modifier", [PLAIN, SHIFT])
def test_f5_starts_presenting_and_never_ends_it(app, modifier):
    for _ in range(2):
        app.press(Key.Key_F5, modifier)
        assert app.window.theme.presenting
    app.press(Key.Key_Escape)
    assert not app.window.theme.presenting


@pytest.mark.parametrize("platform", ["xcb", "wayland"])
@pytest.mark.parametrize("is_maximised", [False, True])
def test_leaving_brings_the_window_back_as_it_was(launch, monkeypatch, platform, is_maximised):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: platform)
    app = launch(size=(900, 620))
    window = app.window
    if is_maximised:
        window.showMaximized()
    monkeypatch.setattr(window, "setGeometry", place := Mock(wraps=window.setGeometry))
    app.press(Key.Key_F5)
    assert window.isFullScreen()
    # Wayland disconnects a window that resizes itself while it is maximised.
    assert place.called == (platform != "wayland")
    app.press(Key.Key_Escape)
    app.settle()
    assert not window.isFullScreen()
    assert window.isMaximized() == is_maximised


def test_unplugging_the_projector_brings_the_window_back(app):
    app.press(Key.Key_F5)
    app.window.presenter.lose_screen(app.window.screen())
    assert not app.window.isFullScreen()
    assert not app.window.theme.presenting


def test_a_teacher_makes_a_lesson_that_a_student_opens(launch, tmp_path):
    teacher = launch()
    teacher.trigger("add_step")
    teacher.type("<b>First</b>: $loss, $5")
    teacher.trigger("example_mse")
    teacher.trigger("add_step")
    teacher.type("Second")
    teacher.click("step_earlier")
    teacher.window.findChild(StepEditor).save_to(path := tmp_path / "mine.lossviz")
    teacher.window.pages.draft.keep()

    student = launch()
    student.window.open(path)
    student.settle()
    assert (caption(student), student.loss) == ("Second", "1.3333")
    student.press(Key.Key_PageDown)
    assert caption(student) == "<b>First</b>: 0.9759, $5"
    assert painted_texts(student["caption"]) == ["<b>First</b>: 0.9759, $5"]
    assert student.window.pages.player.playback.draft.lesson == open_file(path)


def test_the_language_switches_with_no_loss_of_work(app):
    app.enter("predictions", 0, 0, "3")
    before = app.loss
    app.trigger("language")
    assert "交叉熵" in app["loss"].currentText()
    assert "cross-entropy · 交叉熵" in app["loss"].toolTip()
    assert app.loss == before
    bar = app.window.menuBar()
    assert bar.cornerWidget().isAncestorOf(app["pages"])
    assert app["pages"].mapTo(bar, QPoint()).x() > bar.actionGeometry(bar.actions()[-1]).right()
    app.trigger("undo")
    assert app.loss == "0.9759"


def test_without_a_font_it_says_so_and_stays_in_english(app, monkeypatch):
    monkeypatch.setattr(ui_language, "chinese_fonts", list)
    app.trigger("language")
    assert "CJK font" in app.dialog().text()
    app.answer("OK")
    assert app["loss"].currentText() == "Cross-entropy (logits)"


def test_two_windows_add_to_one_lesson(launch):
    first, second = launch("l1"), launch("mse")
    for app in (first, second, first):
        app.trigger("add_step")
        app.window.pages.draft.keep()
    assert sorted(
        step.scene.loss for step in first.window.pages.player.playback.draft.lesson.steps
    ) == [
        "l1",
        "l1",
        "mse",
    ]


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
@pytest.mark.parametrize("page", ["explore", "compare", "train"])
def test_every_view_of_a_presented_page_is_legible(app, page, size):
    app.trigger(page)
    app.present(size)
    found = {}
    for turn in range(10):
        app.rest()
        if trouble := faults(app.window, size[1] / 40):
            found[turn] = trouble
        app.press(Key.Key_PageDown if turn < 6 else Key.Key_PageUp)
    assert found == {}
