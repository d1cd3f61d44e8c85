import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from lossviz.files.unsaved import loses_work
from tests.driver import LEFT, PLAIN, SHIFT, Key
from tests.ui.legibility import painted_texts


def double_click(header):
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(header.viewport(), LEFT, PLAIN, QPoint(8, 8))


def type_names(app, names):
    for name in names:
        app.type(name)
        app.press(Key.Key_Tab)


def name_rows(app, *names):
    double_click(app["predictions"].verticalHeader())
    type_names(app, names)


def act(app, table, text):
    next(each for each in app[table].menu().actions() if each.text() == text).trigger()
    app.settle()


def test_rows_are_named_in_turn_and_the_names_show_everywhere(app):
    name_rows(app, "Monday", "", "<b>{x}</b>")
    assert app.document.scene.row_names == ("Monday", "", "<b>{x}</b>")
    assert app["predictions"].hasFocus()
    for table in ("predictions", "targets", "gradient"):
        assert {"Monday", "2", "<b>{x}</b>"} <= set(painted_texts(app[table]))
    app.click_cell("predictions", 0, 0)
    app.show_plots()
    assert app["landscape"].axes[0].title == "logit of cat, Monday"
    app.enter("predictions", 2, 1, "oops")
    assert "Predictions, <b>{x}</b>, dog (1): " in app.status


def test_names_follow_their_rows_through_edits_and_undo(app):
    name_rows(app, "a", "b", "c")
    app.click("add_row")
    app.click_cell("targets", 1, 0)
    act(app, "targets", "Remove row b")
    assert app.document.scene.row_names == ("a", "c")
    app.paste("predictions", 0, 0, "[[1, 2, 3], [4, 5, 6], [7, 8, 9]]")
    assert app.document.scene.row_names == ("a", "c")
    app.paste("predictions", 0, 0, "[[1, 2, 3], [4, 5, 6]]")
    assert app.document.scene.row_names == ()
    for _ in range(3):
        app.trigger("undo")
    assert app.document.scene.row_names == ("a", "b", "c")


def test_the_menu_renames_a_row_and_escape_cancels(app):
    example = app.document.scene
    app.click_cell("gradient", 1, 0)
    for key, names in ((Key.Key_Escape, ()), (Key.Key_Return, ("", "b"))):
        act(app, "gradient", "Rename row 2")
        app.type("b")
        app.press(key)
        assert app.document.scene.row_names == names
    assert loses_work(app.document.scene, example, None)


@pytest.mark.parametrize("header", ["names", "row_names"])
def test_tab_goes_on_out_of_view_and_shift_tab_goes_back(launch, header):
    app = launch("cross_entropy", [[0] * 14] * 14, [0] * 14)
    view = app["predictions"]
    double_click(getattr(view, header))
    type_names(app, "abcdefghijklm")
    app.press(Key.Key_Backtab, SHIFT)
    editor = QApplication.focusWidget()
    assert isinstance(editor, QLineEdit)
    assert editor.text() == "m"
    assert editor.visibleRegion().boundingRect() == editor.rect()
    assert "".join(getattr(app.document.scene.labels, header)) == "abcdefghijklm"


def drop_down(app, row):
    view = app["targets"]
    box = view.visualRect(view.model().index(row, 0))
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, QPoint(box.right() - 8, box.center().y()))
    app.settle()
    return app["class_list"]


def test_a_class_is_chosen_from_its_list_or_typed(app):
    classes = drop_down(app, 1)
    assert classes.model().stringList() == ["cat (0)", "dog (1)", "pig (2)"]
    assert classes.currentIndex().row() == 2
    dog = classes.visualRect(classes.model().index(1))
    QTest.mouseClick(classes.viewport(), LEFT, PLAIN, dog.center())
    app.settle()
    assert QApplication.activePopupWidget() is None
    app.window.activateWindow()
    app.enter("targets", 0, 0, "pig")
    assert app.cells("targets") == [["pig (2)"], ["dog (1)"], ["dog (1)"]]
    assert app.document.history.count() == 2


def test_a_list_of_30000_classes_opens_at_the_present_one_and_takes_keys(launch):
    app = launch("cross_entropy", [[0] * 30_000], [29_000])
    app.click_cell("targets", 0, 0)
    for key, target in ((Key.Key_Escape, 29_000), (Key.Key_Return, 29_001)):
        QTest.keyClick(app["targets"], Key.Key_F4)
        classes = app["class_list"]
        assert classes.rect().contains(classes.visualRect(classes.currentIndex()).center())
        QTest.keyClick(classes, Key.Key_Down)
        QTest.keyClick(classes, key)
        app.settle()
        assert QApplication.activePopupWidget() is None
        assert app.document.scene.tables["targets"].value((0, 0)) == target
