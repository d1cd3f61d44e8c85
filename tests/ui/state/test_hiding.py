"""While the results are hidden, nothing that can be seen or heard depends on them."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLabel, QWidget

from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.slices import Slice
from lossviz.analysis.slides.catalogue import SLIDE_PICTURES
from lossviz.analysis.training import race
from lossviz.files.built_in.examples import examples
from lossviz.losses.notes import Recorder, WorkingStep
from lossviz.scene import lesson
from lossviz.text.message import Message
from lossviz.ui.lessons.panel_registry import PANELS
from lossviz.ui.panels import status_line as status
from lossviz.ui.state.panel import Panel
from lossviz.ui.widgets.controls import column
from tests.cases import scene_of
from tests.ui.legibility import painted_texts

ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)


def change_the_results(monkeypatch):
    """The same inputs now give other losses, gradients, working, advice and runs."""

    def distort(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: 3 * real(*given) + 1)

    def record(self, title, values):
        self.steps.append(WorkingStep(title, values + bool(self.steps)))
        return values

    def run_wildly(optimizer, rate, *others, real=race.Schedule):
        return real(optimizer, 500 * rate, *others)

    distort(Evaluation, "_row_sums")
    distort(Evaluation, "gradient")
    distort(Slice, "values")
    monkeypatch.setattr(Recorder, "__call__", record)
    monkeypatch.setattr(race, "Schedule", run_wildly)
    monkeypatch.setattr(status, "advise", lambda *_: iter([[Advice("x", Message("It is 7."))]]))


def perceived(app):
    """What is painted, even under a cover; what tooltips and screen readers say; the pixels."""
    app.rest()
    said = painted_texts(app.window)
    for widget in filter(QWidget.isVisible, app.window.findChildren(QWidget)):
        said += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
        if isinstance(widget, QAbstractItemView) and (model := widget.model()):
            cells = np.ndindex(model.rowCount(), model.columnCount())
            said += [model.index(*cell).data(role) for cell in cells for role in ROLES]
    return said, app.window.grab().toImage()


def tour(app, is_hidden):
    """Every page and tab, and then every panel that a lesson can show."""
    seen = {}
    app.rest()
    app.state.hide_results(is_hidden)
    app.show_working()
    for tab in ("Working", "Chain rule", "Code"):
        app.click("working_tabs", tab)
        seen[tab] = perceived(app)
    app.trigger("train")
    app.choose("training_preset", "line")
    seen["train"] = perceived(app)
    app.trigger("compare")
    for tab in ("Losses", "Models"):
        app.click("compare_tabs", tab)
        seen[tab] = perceived(app)
    # A picture for slides keeps its shapes, to be asked about.
    names = [name for name in PANELS if name not in SLIDE_PICTURES and name != "points"]
    caption, scene = "$loss $row_loss $gradient $model_loss_a $bias_a", app.document.scene
    steps = [lesson.Step(caption, (name,), scene, hidden=is_hidden) for name in names]
    app.window.pages.play(lesson.Lesson("Every panel", tuple(steps)))
    for name in names:
        seen[name] = perceived(app)
        app.window.pages.player.playback.advance(1)
    return seen


@pytest.mark.parametrize("is_hidden", [True, False])
def test_other_results_change_every_view_unless_they_are_hidden(launch, monkeypatch, is_hidden):
    scene = scene_of("cross_entropy", np.arange(21).reshape(7, 3) % 5, [0, 1, 2, 0, 1, 2, 0])
    before = tour(launch(scene, size=(1600, 900)), is_hidden)
    change_the_results(monkeypatch)
    after = tour(launch(scene, size=(1600, 900)), is_hidden)
    assert [name for name in before if before[name] != after[name]] == (
        [] if is_hidden else list(before)
    )


def test_a_new_panel_is_covered_without_asking(app):
    class Careless(Panel):
        def __init__(self):
            super().__init__(app.state, app.window.theme)
            self.label = QLabel()
            self.setLayout(column(self.label))

        def refresh(self):
            self.label.setText(f"{self.document.evaluation.value:.2f}")

    panel = Careless()
    panel.setParent(app.window)
    panel.setGeometry(0, 0, 200, 200)
    panel.show()
    for is_hidden, texts in [(False, ["0.98"]), (True, ["?"]), (False, ["0.98"])]:
        app.state.hide_results(is_hidden)
        assert painted_texts(panel) == texts
        assert panel.label.isVisible() != is_hidden


def test_showing_the_results_again_catches_up_with_edits(launch):
    hidden, shown = (launch(size=(1600, 900)) for _ in range(2))
    hidden.state.hide_results(True)
    for app in (hidden, shown):
        app.document.load("", examples()["bce"].scene)
        app.settle()
    hidden.state.hide_results(False)
    assert sorted(painted_texts(hidden.window)) == sorted(painted_texts(shown.window))


def test_hiding_moves_no_table_and_keeps_the_keys_out_of_fields(app):
    app.click_cell("gradient", 0, 0)
    before = [app[name].geometry() for name in ("predictions", "targets", "gradient")]
    app.trigger("hide")
    assert app.window.focusWidget().objectName() == "curtain"
    assert [app[name].geometry() for name in ("predictions", "targets", "gradient")] == before


def test_copied_code_does_not_tell_a_hidden_loss(app):
    app.trigger("hide")
    app.trigger("copy_pytorch")
    assert "loss.backward()\n" in QApplication.clipboard().text()
    assert "0.9759" not in QApplication.clipboard().text()
