"""Operates the window as a person does, for the tests and the benchmark."""

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton, QToolButton, QWidget

from lossviz.text.message import tr
from lossviz.ui.widgets.progressive_job import finish_jobs
from lossviz.ui.window.export_subjects import export_subjects
from lossviz.ui.window.main_window import MainWindow

Key = Qt.Key
SHOWN = Qt.ItemDataRole.AccessibleTextRole
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


class Driver:
    def __init__(self, scene, size=(1280, 720)):
        self.window = MainWindow(scene)
        self.state, self.document = self.window.state, self.window.document
        self.window.setGeometry(0, 0, *size)
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)
        self.settle()

    @classmethod
    def of(cls, window):
        """For a window that is open already."""
        driver = cls.__new__(cls)
        driver.window, driver.state, driver.document = window, window.state, window.document
        return driver

    def __getitem__(self, name):
        found = self.window.findChildren(QWidget, name)
        assert found, f"no widget is named {name}"
        return next((each for each in found if each.isVisible()), found[0])

    def settle(self):
        """Let Qt lay out and paint. A layout asks for its paint, so that takes two rounds."""
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()

    def idle(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def rest(self):
        """Finish the pictures that refine themselves when input pauses."""
        self.settle()
        finish_jobs(self.window)
        self.settle()

    @property
    def loss(self):
        return self["loss_value"].text()

    @property
    def status(self):
        return self["status"].text()

    def cells(self, table):
        model = self[table].model()
        rows, columns = range(model.rowCount()), range(model.columnCount())
        return [[model.index(row, column).data(SHOWN) for column in columns] for row in rows]

    def centre(self, table, row, column):
        view = self[table]
        index = view.model().index(row, column)
        view.scrollTo(index)
        return view.visualRect(index).center()

    def click_cell(self, table, row, column, modifier=PLAIN):
        self[table].setFocus()
        QTest.mouseClick(self[table].viewport(), LEFT, modifier, self.centre(table, row, column))
        self.settle()

    def type(self, text):
        for letter in text:
            QTest.sendKeyEvent(
                QTest.KeyAction.Click, self.window.focusWidget(), Key.Key_unknown, letter, PLAIN
            )
        self.settle()

    def press(self, key, modifier=PLAIN):
        target = QApplication.focusWidget() or self.window.focusWidget() or self.window
        QTest.keyClick(target, key, modifier)
        self.settle()

    def enter(self, table, row, column, text):
        self.click_cell(table, row, column)
        self.type(text)
        self.press(Key.Key_Return)

    def fill(self, field, text):
        if not self[field].isVisible():
            self.click("more_options")
        self[field].setFocus()
        self[field].selectAll()
        self.press(Key.Key_Delete)
        self.type(text)
        self.press(Key.Key_Return)

    def paste(self, table, row, column, text):
        QApplication.clipboard().setText(text)
        self.click_cell(table, row, column)
        self.press(Key.Key_V, CTRL)

    def click(self, name, text=None):
        """A button by its name, or one of a group by its text."""
        widget = self[name]
        if text is not None:
            buttons = widget.findChildren(QToolButton)
            widget = next(each for each in buttons if each.text() == text and each.isVisible())
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT)
        self.settle()

    def choose_from_menu(self, button, text):
        menu = self[button].menu()
        menu.aboutToShow.emit()
        next(each for each in menu.actions() if each.text() == text).trigger()
        self.settle()

    def choose(self, selector, value):
        index = self[selector].findData("" if value is None else value)
        assert index >= 0
        self[selector].setCurrentIndex(index)
        self.settle()

    def present(self, size):
        """Full screen, on a screen of this size."""
        self.press(Key.Key_F5)
        self.window.showNormal()
        self.window.setGeometry(0, 0, *size)
        self.window.activateWindow()
        self.settle()

    def show_plots(self):
        """On a small screen the landscape and the curves are a tab."""
        if self["panel_tabs"].isVisible():
            buttons = self["panel_tabs"].findChildren(QToolButton)
            self.click("panel_tabs", next(b.text() for b in buttons if "Landscape" in b.text()))

    def show_working(self):
        if self["working_drawer"].isVisible():
            self.click("working_drawer", "Show the working")

    def show_train(self, preset=None, with_table=False):
        self.trigger("train")
        if preset:
            self.choose("training_preset", preset)
        if with_table and not self["points"].isVisible():
            self.click("show_points")
        self.rest()

    def export_subject(self, title=None):
        """By default, all that is on screen."""
        subjects = export_subjects(self.window.pages)
        return next(each for each in subjects if title in (None, each.title))

    def trigger(self, name):
        self.window.findChild(QAction, f"{name}_action").trigger()
        self.settle()

    def mouse(self, widget, kind, position, held=True):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        position = QPointF(position)
        nothing = Qt.MouseButton.NoButton
        button = nothing if kind == QEvent.Type.MouseMove else LEFT
        buttons = LEFT if held and kind != QEvent.Type.MouseButtonRelease else nothing
        event = QMouseEvent(kind, position, target.mapToGlobal(position), button, buttons, PLAIN)
        QApplication.sendEvent(target, event)
        self.settle()

    def grab(self, widget, position):
        self.mouse(widget, QEvent.Type.MouseButtonPress, position)

    def move(self, widget, position, held=True):
        self.mouse(widget, QEvent.Type.MouseMove, position, held)

    def let_go(self, widget, position):
        self.mouse(widget, QEvent.Type.MouseButtonRelease, position)

    def drag(self, widget, start, end):
        start, end = QPointF(start), QPointF(end)
        self.grab(widget, start)
        for step in range(1, 5):
            self.move(widget, start + (end - start) * step / 4)
        self.let_go(widget, end)

    def drag_point(self, name, to):
        plot = self[name]
        self.drag(plot, plot.position_of(plot.point), plot.position_of(to))

    def scrub(self, table, row, column, pixels):
        self.click_cell(table, row, column)
        start = self.centre(table, row, column)
        self.drag(self[table], start, start + QPoint(pixels, 0))

    def dialog(self):
        (shown,) = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return shown

    def answer(self, text):
        buttons = self.dialog().findChildren(QPushButton)
        QTest.mouseClick(next(each for each in buttons if each.text() == text), LEFT)
        self.window.activateWindow()
        self.settle()

    def close(self):
        if not self.window.close():
            while self.window.isVisible():
                self.answer(tr("Don’t save"))
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
