import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QTableView

from lossviz.files.built_in.presets import training_of
from lossviz.files.scenes.recovery_file import read_recovery
from lossviz.files.scenes.scene_file import open_file, save_file
from lossviz.ui.state.tasks import run_task
from lossviz.ui.storage.recovery import Recovery, abandoned
from lossviz.ui.storage.settings import recent_files
from lossviz.ui.window import application
from tests.driver import CTRL, LEFT, PLAIN, Key
from tests.ui.legibility import painted_texts


def test_a_whole_array_replaces_its_table(app):
    app.paste(
        "predictions", 1, 1, "tensor([[0., 0.],\n        [0., 0.]], grad_fn=<AddmmBackward0>)"
    )
    assert "2 rows of Predictions, but 3 rows of Targets" in app.status
    app.paste("targets", 0, 0, "tensor([1, 0])")
    assert app.loss == "0.6931"


def test_pasting_into_an_open_cell_still_takes_the_array(app):
    QApplication.clipboard().setText("[[1, 1, 1], [1, 1, 1], [1, 1, 1]]")
    app.press(Key.Key_F2)
    app.press(Key.Key_V, CTRL)
    assert app.loss == "1.0986"


def test_two_arrays_are_offered_as_predictions_and_targets(app):
    app.paste("predictions", 0, 0, "tensor([0.5, 4.0]) tensor([1.5, 2.0])")
    assert "Predictions 2 × 1 · Targets 2 × 1" in app["summary"].text()
    app.answer("Use these numbers")
    assert app.loss == "2.5000"


def test_one_comma_a_line_is_a_question(launch):
    app = launch("mse")
    app.paste("predictions", 0, 0, "1,5\n2,5")
    assert [view.model().columnCount() for view in app.dialog().findChildren(QTableView)] == [2, 1]
    app.answer("It is a decimal comma")
    assert app.cells("predictions") == [["1.5"], ["2.5"], ["3.0"]]


def test_an_empty_cell_in_a_pasted_column_keeps_its_place(launch):
    app = launch("mse")
    app.paste("predictions", 0, 0, "7\r\n\r\n9\r\n")
    assert app.cells("predictions") == [["7"], [""], ["9"]]


def test_names_are_pasted_as_classes(app):
    app.paste("targets", 0, 0, "pig\ncat\nbird")
    assert app.cells("targets") == [["pig (2)"], ["cat (0)"], ["bird"]]


def test_a_refused_paste_changes_nothing(app):
    app.paste("predictions", 0, 0, "tensor([1, 2, ..., 9])")
    assert "tolist" in app.status
    assert app.loss == "0.9759"


@pytest.fixture
def logits_csv(tmp_path):
    logits = np.random.default_rng(0).normal(size=(300, 3))
    logits[211] = 9, -9, 0
    lines = [f"{row},{a},{b},{c},dog" for row, (a, b, c) in enumerate(logits)]
    (tmp_path / "logits.csv").write_text("\n".join([",cat,dog,pig,label", *lines]))
    return tmp_path / "logits.csv"


def test_from_a_dropped_file_to_its_worst_row(app, logits_csv):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(logits_csv)])
    drop = (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(9, 9), *drop))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(9, 9), *drop))
    app.answer("Use these numbers")
    app.click_cell("row_list", 0, 0)
    assert app.state.selected == (211, 1)
    app.show_working()
    app.show_plots()
    assert any("212" in text for text in painted_texts(app["working"]))
    assert 211 in app["predictions"].visible_rows()
    assert app["landscape"].axes[1].title == "logit of cat, row 212 [211]"
    assert recent_files() == [logits_csv]


def test_the_guess_can_be_overruled(app, logits_csv):
    app.window.open(logits_csv)
    app["preview"].selectColumn(2)
    app.click("column_use", "Not used")
    app.answer("Use these numbers")
    assert app.document.scene.class_names == ("cat", "dog")


def test_saving_clears_the_mark_and_an_example_never_overwrites_the_file(app, tmp_path):
    assert not app.window.isWindowModified()
    app.enter("predictions", 0, 0, "3")
    assert app.window.isWindowModified()
    app.window.file_controller.save_to(path := tmp_path / "a.lossviz")
    assert not app.window.isWindowModified()
    app.trigger("example_mse")
    assert "a.lossviz" not in app.window.windowTitle()
    app.trigger("undo")
    app.type("4")
    app.trigger("save")
    assert open_file(path).predictions.values[0, 0] == 4


def test_a_damaged_file_leaves_the_scene_alone(app, tmp_path):
    save_file(app.document.scene, path := tmp_path / "a.lossviz")
    path.write_bytes(path.read_bytes()[:90])
    app.window.open(path)
    assert "a.lossviz is damaged" in app.status
    assert app.loss == "0.9759"


def test_closing_asks_and_cancel_keeps_the_window(app):
    app.enter("predictions", 0, 0, "3")
    assert not app.window.close()
    app.answer("Cancel")
    assert app.window.isVisible()
    app.window.close()
    app.answer("Don’t save")
    assert not app.window.isVisible()
    assert not abandoned()


def test_a_long_read_can_be_cancelled(app, monkeypatch):
    monkeypatch.setattr("lossviz.ui.state.tasks._PATIENCE", 0)
    results, stopped = [], threading.Event()

    def endless(progress):
        try:
            while not stopped.wait(0.01):
                progress(0.5)
        finally:
            stopped.set()

    run_task(app.window, "Reading", endless, results.append, results.append)
    app.answer("Cancel")
    assert stopped.wait(30)
    app.settle()
    assert not results


TWO_WINDOWS = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QTableView
import lossviz
from lossviz.ui.storage.settings import data_folder

windows = [lossviz.show("mse", [0], [0], block=False) for _ in range(2)]
for window, text in zip(windows, "23"):
    model = window.findChild(QTableView, "predictions").model()
    model.setData(model.index(0, 0), text)
timer = QTimer(interval=20)
timer.timeout.connect(lambda: len(list(data_folder().glob("*/*.npz"))) == 2 and print(flush=True))
timer.start()
QTimer.singleShot(60_000, QApplication.instance().exit)
QApplication.exec()
"""


def test_two_windows_survive_being_killed(app):
    with subprocess.Popen(
        [sys.executable, "-c", TWO_WINDOWS], stdout=subprocess.PIPE, env=os.environ
    ) as child:
        assert child.stdout.readline()
        assert not abandoned()
        child.kill()
    found = abandoned()
    assert {read_recovery(each.path).predictions.values.item() for each in found} == {2, 3}
    for each in found:
        each.release()
    application.offer_recovery(app.window)
    app.answer("Restore")
    first = app.document.evaluation.value
    assert app.window.isWindowModified()
    app.trigger("restore")
    app.answer("Restore")
    assert {first, app.document.evaluation.value} == {4, 9}
    assert not application.open_windows


def test_a_typed_option_is_unsaved_work_and_looking_around_is_not(app):
    app.choose("loss", "custom")
    app.click("reduction", "Sum")
    assert not app.window.isWindowModified()
    app.fill("formula", "p * y")
    assert app.window.isWindowModified()


def test_a_discarded_copy_holds_no_file_open(app, tmp_path):
    recovery = Recovery(tmp_path / "copies" / "one.npz")
    recovery.write(app.document.scene, pytest.fail)
    recovery.discard()
    Recovery().release()  # waits for the writer
    assert list((tmp_path / "copies").iterdir()) == []


def test_every_pages_set_up_is_saved(app, tmp_path):
    app.trigger("train")
    app.choose("run_optimizer", "adamw")
    app.trigger("compare")
    app.click("chart_axis", "Margin")
    app.click("compare_tabs", "Models")
    app.choose("models_preset", "one-or-two")
    assert app.window.isWindowModified()
    app.trigger("example_l1")
    app.window.file_controller.save_to(tmp_path / "a.lossviz")
    opened = open_file(tmp_path / "a.lossviz")
    assert opened == app.document.scene
    assert training_of(opened).runs[0].optimizer == "adamw"
