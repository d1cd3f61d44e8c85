"""Random but seeded input for the real window."""

import random

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QSlider,
    QTreeWidget,
    QWidget,
)
from shiboken6 import isValid

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.scenes.scene_file import decoded, encoded, open_file, save_file
from lossviz.scene.arguments import read_arguments
from lossviz.scene.history import MOST_STEPS
from lossviz.scene.lesson import Lesson
from lossviz.text.errors import InputError
from lossviz.text.numbers import fixed
from lossviz.ui.compare.row_bars import RowBars
from lossviz.ui.diagnose.row_table import RowTable
from lossviz.ui.diagnose.text_card import TokenText
from lossviz.ui.lessons.step_editor import StepEditor
from lossviz.ui.panels.pixel_map import PixelPlot
from lossviz.ui.plots.plot import Plot
from lossviz.ui.plots.surface import SurfacePlot
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.train.network_view import NetworkView
from lossviz.ui.train.standings import Standings
from tests.driver import LEFT, PLAIN, SHIFT, Key

TEXTS = [
    "0",
    "1",
    "-1",
    "2",
    "0.5",
    "0.25",
    "3",
    "1e300",
    "-1e308",
    "1e-320",
    "inf",
    "-inf",
    "1e9",
    "nan",
    "cat",
    "<b>猫",
    "1, 2, 3",
    "abs(p - y) + 1/p",
    "9**9**9",
    "None",
]
PASTES = [
    "tensor([[0.2, 0.3, 0.5], [0.1, 0.8, 0.1]])",
    "[1, 0]",
    "[[1e300]]",
    "0.5\t1\n0.25\t0",
    "1,5\n2,5",
    "[1, 2] [3, 4]",
    "a,b,label\n" + "1.5,2,a\n0,-1,b\n" * 5,
    "[1, ...]",
    "[[[1, 2, 3], [0, 1, 0]], [[2, 2, 2], [0.5, 0, -1]]]",
    "[[0, 1], [2, 0]]",
    str(np.sin(np.arange(60)).reshape(2, 2, 3, 5).tolist()),
    str(np.cos(np.arange(75)).reshape(3, 25).tolist()),
    "a,b,c,d\n1e200,2,3,4.5\n0,-1,,1\n7,7,7,7",
]
KEYS = [
    Key.Key_Tab,
    Key.Key_Return,
    Key.Key_Escape,
    Key.Key_Delete,
    Key.Key_Up,
    Key.Key_Down,
    Key.Key_Left,
    Key.Key_Right,
    Key.Key_PageDown,
    Key.Key_PageUp,
    Key.Key_F2,
    Key.Key_Z,
    Key.Key_H,
    Key.Key_W,
    Key.Key_B,
    Key.Key_O,
]
SIZES = [(800, 600), (1024, 768), (1280, 720), (1600, 900), (1920, 1080)]
# These leave the window, or write files.
SPARED = ("quit", "open", "save", "save_as", "export", "export_csv", "cell_menu")


def has_nan_option(saved):
    """Such a scene equals no copy of itself."""
    return b'"value": "nan"' in saved


class Monkey:
    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)
        self.start, self.has_forgotten = app.document.scene, False
        self.moves = {
            self.type_in_cell: 14,
            self.drag: 16,
            self.click_button: 14,
            self.choose: 12,
            self.press_key: 8,
            self.fill_field: 4,
            self.slide: 5,
            self.paste: 3,
            self.use_table_menu: 2,
            self.turn_wheel: 3,
            self.use_menu: 10,
            self.undo: 5,
            self.turn_page: 3,
            self.open_a_step: 3,
            self.tick_a_panel: 3,
            self.save_the_view: 3,
            self.resize: 0.5,
            self.load_tensors: 1.5,
            self.app.rest: 1,
        }

    def act(self):
        (move,) = self.random.choices(list(self.moves), list(self.moves.values()))
        move()
        self.app.settle()
        for dialog in self.app.window.findChildren(QDialog):
            if dialog.isVisible():
                self.random.choice([dialog.accept, dialog.reject])()
                self.app.window.activateWindow()
        self.app.settle()
        self.check_the_number()
        self.has_forgotten |= self.app.document.history.count() == MOST_STEPS

    def check_the_number(self):
        state = self.app.window.pages.active
        try:
            expected = fixed(Evaluation(state.document.scene).value)
        except InputError:
            expected = "—"
        for shown in self.app.window.findChildren(QWidget, "loss_value"):
            if shown.isVisible():
                assert shown.text() == ("?" if state.is_hidden else expected)

    def finish(self, path):
        document = self.app.document
        document.commit()
        save_file(document.scene, path)
        assert open_file(path) == document.scene or has_nan_option(path.read_bytes())
        while document.history.can_undo:
            document.undo()
        assert self.has_forgotten or document.scene == self.start

    def any(self, *kinds):
        found = [
            w
            for kind in kinds
            for w in self.app.window.findChildren(kind)
            if w.isVisible() and w.isEnabled()
        ]
        return self.random.choice(found) if found else None

    def spot(self, widget, beyond=0):
        return QPointF(
            *(self.random.uniform(-beyond, 1 + beyond) * size for size in widget.size().toTuple())
        )

    def a_cell(self):
        if table := self.any(CellView):
            index = table.model().index(
                *(self.random.randrange(size) for size in table.cells.format.shape)
            )
            table.scrollTo(index)
            table.setFocus()
            modifier = self.random.choice([PLAIN] * 5 + [SHIFT])
            QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(index).center())
        return table

    def type_in_cell(self):
        if self.a_cell():
            self.app.type(self.random.choice(TEXTS[: self.random.choice([6, 7, len(TEXTS)])]))
            self.app.press(self.random.choice(KEYS[:2] * 4 + KEYS))

    def drag(self):
        if widget := self.any(
            Plot,
            PixelPlot,
            SurfacePlot,
            CellView,
            RowBars,
            RowTable,
            TokenText,
            QTreeWidget,
            NetworkView,
            Standings,
        ):
            start = self.spot(widget)
            if isinstance(widget, Plot) and widget.handles() and self.random.random() < 0.6:
                start = widget.position_of(np.nan_to_num(self.random.choice(widget.handles())))
            self.app.grab(widget, start)
            for _ in range(self.random.randrange(3)):
                self.app.move(widget, start := self.spot(widget, beyond=0.2))
            self.app.let_go(widget, start)
            if isValid(widget):  # a click on a row leaves its slide
                self.app.move(widget, self.spot(widget), held=False)

    def click_button(self):
        button = self.any(QAbstractButton)
        has_menu = getattr(button, "menu", list)()
        if button and not has_menu and button.objectName() != "save_lesson":
            QTest.mouseClick(button, LEFT)

    def open_a_step(self):
        self.app.trigger("lessons")
        playback = self.app.window.pages.player.playback
        opened = self.random.choice(playback.lessons)
        playback.go_to(opened, self.random.randrange(len(opened.lesson.steps)))

    def tick_a_panel(self):
        if self.any(StepEditor):
            menu = self.app["step_panels"].menu()
            menu.aboutToShow.emit()
            actions = [each for each in menu.findChildren(QAction) if each.isCheckable()]
            self.random.choice(actions).trigger()

    def save_the_view(self):
        if step := self.app.window.pages.on_screen():
            saved = b"".join(encoded(Lesson("", (step,))))
            assert decoded(saved).steps == (step,) or has_nan_option(saved)

    def choose(self):
        if selector := self.any(QComboBox):
            selector.setCurrentIndex(self.random.randrange(selector.count()))

    def press_key(self):
        if widget := self.any(Plot, PixelPlot, CellView, SurfacePlot, RowBars, NetworkView):
            widget.setFocus()
        self.app.press(self.random.choice(KEYS))

    def fill_field(self):
        if field := self.any(QLineEdit):
            field.setFocus()
            field.selectAll()
            self.app.type(self.random.choice(TEXTS))
            self.app.press(Key.Key_Return)

    def slide(self):
        if slider := self.any(QSlider):
            slider.setSliderDown(True)
            slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))
            slider.setSliderDown(False)

    def paste(self):
        if self.a_cell():
            QApplication.clipboard().setText(self.random.choice(PASTES))
            self.app.trigger("paste")

    def use_table_menu(self):
        if table := self.a_cell():
            menu = table.menu()
            self.random.choice(menu.actions()).trigger()
            menu.deleteLater()

    def turn_wheel(self):
        if plot := self.any(Plot, SurfacePlot):
            at, turns = self.spot(plot), QPoint(0, self.random.choice([120, -120, 12_000, -12_000]))
            event = QWheelEvent(
                at,
                plot.mapToGlobal(at),
                QPoint(),
                turns,
                Qt.MouseButton.NoButton,
                PLAIN,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            QApplication.sendEvent(plot.viewport() if isinstance(plot, Plot) else plot, event)

    def use_menu(self):
        actions = self.app.window.menuBar().findChildren(QAction)
        named = [a for a in actions if a.objectName().removesuffix("_action") not in ("", *SPARED)]
        self.random.choice(
            [each for each in named if each.objectName().endswith("_action")]
        ).trigger()

    def load_tensors(self):
        numbers = np.random.default_rng(self.random.randrange(1000))
        shape = self.random.choice(
            [(2, 3, 5, 6), (2, 7, 30), (2, 6, 6), (40, 4), (17, 20), (60, 1)]
        )
        z, axis = numbers.normal(size=shape), self.random.choice([1, -1])
        labels = numbers.integers(shape[axis], size=np.delete(shape, axis))
        loss, targets = self.random.choice(
            [("cross_entropy", labels)] * 2 + [("bce_with_logits", z > 0.3), ("mse", z**2)]
        )
        self.app.document.commit()
        self.app.document.load("", read_arguments(loss, [z, targets], {}).as_origin())

    def undo(self):
        self.app.trigger(self.random.choice(["undo", "undo", "redo"]))

    def turn_page(self):
        self.app.trigger(self.random.choice(["explore", "compare", "train", "lessons", "diagnose"]))

    def resize(self):
        self.app.window.showNormal()
        self.app.window.resize(*self.random.choice(SIZES))
