import gc
import os
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QTreeWidget

from lossviz.files.built_in.examples import examples
from lossviz.files.scenes.recovery_file import read_recovery, write_recovery
from lossviz.files.scenes.scene_file import open_file, save_file
from lossviz.scene.arguments import read_arguments
from lossviz.scene.entry import name_class, type_cells
from lossviz.scene.table import Table
from lossviz.ui.lessons.step_editor import StepEditor
from lossviz.ui.storage.export_dialog import export
from lossviz.ui.storage.recovery import Recovery
from lossviz.ui.storage.settings import data_folder
from lossviz.ui.window import application
from tests.driver import PLAIN, Key


def copies():
    Recovery().release()  # waits for the writer
    return [read_recovery(path) for path in (data_folder() / "unsaved").glob("*.npz")]


def listed(app):
    tree = app.dialog().findChild(QTreeWidget)
    items = map(tree.topLevelItem, range(tree.topLevelItemCount()))
    return [(item.text(1), item.text(2)) for item in items]


def choose_name(app, path):
    dialog = app.dialog()
    assert isinstance(dialog, QFileDialog)
    dialog.focusWidget().setText(str(path))
    dialog.accept()
    app.settle()


@pytest.fixture
def saved(tmp_path):
    save_file(examples()["l1"].scene, path := tmp_path / "saved.lossviz")
    return path


def paste_points(app):
    app.show_train(with_table=True)
    app.paste("points", 0, 0, "\n".join(f"{x}\t{2 * x}" for x in range(50)))


def type_models(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    app.paste("model_targets", 0, 0, str([0] * 40))


def type_formula(app):
    app.choose("loss", "custom")
    app.fill("formula", "p * y")


def spread_four_cells(app):
    app.enter("predictions", 0, 0, "7")
    app.enter("targets", 0, 0, "-100")
    app.show_train(with_table=True)
    app.enter("points", 0, 0, "77")
    app.enter("points", 0, 1, "0.5")


WORK = {
    "points": paste_points,
    "models": type_models,
    "targets": lambda app: app.paste("targets", 0, 0, "[[1, 0, 0], [0, 1, 0], [0.5, 0.5, 0]]"),
    "class names": lambda app: app.document.edit("", lambda scene: name_class(scene, 0, "owl")),
    "option": lambda app: app.fill("label_smoothing", "0.25"),
    "formula": type_formula,
    "four cells": spread_four_cells,
}


@pytest.mark.parametrize("work", WORK.values(), ids=WORK)
def test_displaced_work_has_a_copy_and_is_asked_about(app, saved, work):
    work(app)
    scene = app.document.scene
    app.window.open(saved)
    assert copies() == [scene]
    assert not app.window.close()
    assert len(listed(app)) == 1
    app.answer("Cancel")
    app.window.close()
    app.answer("Don’t save")
    assert not app.window.isVisible()
    assert not copies()


@pytest.mark.parametrize(
    ("work", "selector"), [(paste_points, "training_preset"), (type_models, "models_preset")]
)
def test_a_preset_displaces_work_and_undo_brings_it_back(app, work, selector):
    work(app)
    scene = app.document.scene
    for preset in (1, 0, 1):
        app[selector].setCurrentIndex(preset)
    assert scene in copies()
    assert len(copies()) == 2
    for _ in range(3):
        app.trigger("undo")
    app.window.file_controller.keep_copy()
    assert copies() == [scene]
    app.trigger("redo")
    assert scene in copies()


def test_an_import_into_one_table_displaces_it(app):
    app.paste("predictions", 0, 0, str([[5, 6, 7]] * 3))
    scene = app.document.scene
    app.document.load("", scene.with_tables({"predictions": Table(np.eye(3))}))
    assert scene in copies()


def test_play_and_looking_around_need_no_prompt(app, saved):
    app.choose("loss", "bce")
    app.trigger("example_mse")
    app.enter("predictions", 0, 0, "7")
    app.enter("targets", 0, 0, "8")
    app.show_train(with_table=True)
    app["training_preset"].setCurrentIndex(1)
    app.enter("points", 0, 0, "77")
    app.window.open(saved)
    assert not copies()
    assert app.window.close()


def test_points_that_follow_into_an_example_are_asked_about_once(app):
    paste_points(app)
    app.trigger("example_mse")
    assert copies() == [app.document.scene]
    app.window.close()
    app.answer("Don’t save")
    assert not app.window.isVisible()


def test_the_same_example_opened_again_is_not_the_saved_file(app, tmp_path):
    app.trigger("example_mse")
    app.window.file_controller.save_to(tmp_path / "a.lossviz")
    app.enter("predictions", 0, 0, "7")
    scene = app.document.scene
    app.trigger("example_mse")
    assert "a.lossviz" not in app.window.windowTitle()
    assert copies() == [scene]


def test_displaced_work_outlives_its_undo_step_and_is_saved_on_closing(app, saved, tmp_path):
    app.document.history._most_bytes = 1
    app.document.load("", read_arguments("mse", ([1, 2], [3, 4]), {}).as_origin())
    table = weakref.ref(app.document.scene.predictions)
    for _ in range(3):
        app.window.open(saved)
        app.rest()
    assert len(copies()) == 1
    gc.collect()
    assert table() is None
    app.window.close()
    app.answer("Save…")
    choose_name(app, path := tmp_path / "rescued.lossviz")
    assert open_file(path).predictions.values.ravel().tolist() == [1, 2]
    assert not app.window.isVisible()


def test_copies_are_written_while_a_drag_goes_on(app):
    app.document.begin_gesture("drag")
    for step in range(100):
        app.document.continue_gesture(
            lambda scene, step=step: type_cells(scene, "predictions", {(0, 0): str(step)})
        )
        app.idle(200)
        if copies():
            break
    assert len(copies()) == 1


def test_many_copies_are_one_list(app):
    (folder := data_folder() / "unsaved").mkdir(parents=True)
    for rows in (2, 3, 4):
        scene = read_arguments("l1", (np.ones(rows), np.ones(rows)), {})
        write_recovery(scene, path := folder / f"{rows}.npz")
        os.utime(path, (rows * 1e8, rows * 1e8))
    application.offer_recovery(app.window)
    assert [sizes for _, sizes in listed(app)] == [
        f"Predictions {rows} × 1 · Targets {rows} × 1" for rows in (4, 3, 2)
    ]
    app.answer("Discard")
    app.dialog().findChild(QTreeWidget).setCurrentItem(app["copies"].topLevelItem(1))
    app.answer("Restore")
    assert app.document.scene.predictions.shape == (2, 1)
    app.trigger("undo")
    assert app.window.close()
    assert sorted(each.predictions.shape[0] for each in copies()) == [2, 3]


@pytest.fixture
def slow_disk(monkeypatch):
    """A write stalls at its very end, until this is set."""
    go_on = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: go_on.wait(30))
    monkeypatch.setattr("lossviz.ui.state.tasks._PATIENCE", 0.25)
    yield go_on
    go_on.set()


def save_scene(app, path):
    app.window.file_controller.save_to(path)


def save_lesson(app, path):
    if not app.window.pages.player.playback.draft:
        app.trigger("add_step")
    app.window.findChild(StepEditor).save_to(path)


def save_numbers(app, path):
    app.trigger("export_csv")
    app.dialog().setOption(QFileDialog.Option.DontConfirmOverwrite)
    choose_name(app, path)


@pytest.mark.parametrize("save", [save_scene, save_lesson, save_numbers])
@pytest.mark.parametrize("is_written_already", [False, True])
def test_cancel_leaves_the_old_file(app, tmp_path, slow_disk, save, is_written_already):
    (folder := tmp_path / "mine").mkdir()
    (path := folder / "old.csv").write_text("old")
    threads = set(threading.enumerate())
    save(app, path)
    cancel = app.dialog().canceled
    workers = [each for each in set(threading.enumerate()) - threads if "lossviz" not in each.name]
    if not is_written_already:
        cancel.emit()
    slow_disk.set()
    for worker in workers:
        worker.join(30)
    if is_written_already:
        cancel.emit()
    app.idle(100)
    assert [each.read_text() for each in folder.iterdir()] == ["old"]


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_cancel_while_a_gif_is_encoded(app, qtbot, tmp_path, monkeypatch, is_cancelled):
    (folder := tmp_path / "mine").mkdir()
    (path := folder / "old.gif").write_bytes(b"old")
    app.show_train(with_table=True)
    app.fill("steps", "2")
    export(app.window, app.export_subject(), path)
    dialog = app.dialog()

    def press_escape(_):
        if threading.current_thread() is threading.main_thread():  # not for a recovery copy
            QApplication.postEvent(dialog, QKeyEvent(QEvent.Type.KeyPress, Key.Key_Escape, PLAIN))

    if is_cancelled:
        monkeypatch.setattr(os, "fsync", press_escape)
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is None, timeout=30_000)
    app.idle(100)
    assert [each.read_bytes()[:3] for each in folder.iterdir()] == [
        b"old" if is_cancelled else b"GIF"
    ]


def test_a_file_that_another_window_changed_is_not_overwritten_unasked(launch, saved):
    first, second = launch(), launch()
    for app, text in ((first, "7"), (second, "8")):
        app.window.open(saved)
        app.document.edit("", lambda s, text=text: type_cells(s, "predictions", {(0, 0): text}))
    first.trigger("save")
    first.trigger("save")
    second.trigger("save")
    second.answer("Cancel")
    assert open_file(saved) == first.document.scene
    assert second.window.isWindowModified()
    second.trigger("save")
    second.answer("Overwrite")
    assert open_file(saved) == second.document.scene


def test_nor_is_a_lesson_that_another_program_changed(app, tmp_path):
    save_lesson(app, path := tmp_path / "lesson.lossviz")
    save_file(replace(open_file(path), title="Theirs"), path)
    save_lesson(app, path)
    app.answer("Cancel")
    assert open_file(path).title == "Theirs"


def test_nor_a_file_that_changes_during_the_save(app, qtbot, saved, slow_disk):
    app.window.file_controller.save_to(saved)
    saved.write_text("theirs")
    slow_disk.set()
    qtbot.waitUntil(lambda: app.window.findChild(QMessageBox) is not None, timeout=30_000)
    app.answer("OK")
    assert saved.read_text() == "theirs"


def test_work_that_reset_displaces_is_asked_about(app):
    app.show_train(with_table=True)
    app.paste("points", 0, 0, "\n".join(f"{n}.5\t{n}" for n in range(50)))
    app.trigger("reset")
    assert not app.window.close()
    assert "Train 50 × 2" in app["copies"].topLevelItem(0).text(2)
    app.answer("Cancel")
