"""The formula's colours, and the yardsticks beside a class loss."""

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from lossviz.ui.explore.code import copy_latex
from lossviz.ui.storage.pictures import save_picture
from tests.driver import Driver
from tests.ui.legibility import painted_texts

FIRST_STEPS = [Driver.show_plots]


@pytest.mark.parametrize("is_dark", [False, True])
def test_the_formula_is_exported_in_the_tables_colours_and_copied_without(app, tmp_path, is_dark):
    theme, path = app.window.theme, tmp_path / "formula.svg"
    if is_dark:
        theme.toggle_dark()
    save_picture(app.export_subject("Formula and loss").make(), path)
    for colour in (theme.palette.prediction, theme.palette.target, theme.palette.text):
        assert f'fill="{colour.name()}"' in path.read_text()
    copy_latex(app.state)
    assert "color" not in QApplication.clipboard().text()


def test_guessing_and_perplexity_are_never_stale(app):
    note = app["guessing"]
    assert painted_texts(note) == ["Guessing: ln 3 = 1.0986", "Perplexity: 2.6536"]
    app.click("reduction", "Sum")
    assert painted_texts(note) == ["Guessing: 3.2958", "Perplexity: 2.6536"]
    app.state.hide_results(True)
    assert painted_texts(note) == []
    app.state.hide_results(False)
    app.enter("predictions", 0, 0, "-9000")
    assert painted_texts(note)[1] == "Perplexity: over 1e308"
    app.enter("predictions", 0, 0, "oops")
    assert painted_texts(note) == []
    app.choose("loss", "mse")
    assert not note.isVisible()


class LayoutCounter(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.LayoutRequest
        return False


def test_a_drag_changes_the_perplexity_with_no_new_layout(app):
    note, plot, counter = app["guessing"], app["landscape"], LayoutCounter()
    app.grab(plot, plot.position_of(plot.point))
    note.parent().installEventFilter(counter)
    seen = set()
    for x in (-3, 0, 3):
        app.move(plot, plot.position_of((x, 3)))
        seen.add(note.lines[1])
    assert (len(seen), counter.count) == (3, 0)
    app.let_go(plot, plot.position_of((3, 3)))
