"""Tables that belong to no scene: the training points and the models' targets."""

import numpy as np

from lossviz.files.built_in.presets import models_of, training_of
from lossviz.scene.table import Table
from lossviz.text.labels import Labels
from lossviz.ui.tables.item_models import TableFormat
from lossviz.ui.tables.view import TableView


def actions(view):
    return {action.text(): action for action in view.menu().actions() if action.text()}


def points(app):
    return training_of(app.document.scene).points.values.tolist()


def test_a_view_needs_only_a_table_and_a_callback(app):
    table, edits = Table(np.array([[1.0, 2.0]])), []
    view = TableView("own", app.state, app.window.theme, lambda _, change: edits.append(change))
    view.setParent(app.window)
    view.show_table(table, TableFormat(table.shape, Labels(2, False)))
    view.model().setData(view.model().index(0, 1), "1/4")
    assert [change(table).values.tolist() for change in edits] == [[[1, 0.25]]]
    assert not app.document.history.can_undo


def test_points_are_pasted_scrubbed_and_removed(app):
    app.show_train("saturated", with_table=True)
    app.paste("points", 0, 0, "y\tx\n1\t5\n0\t6\n1\t7")
    assert points(app) == [[5, 1], [6, 0], [7, 1]]
    app.scrub("points", 1, 0, 50)
    assert points(app)[1] == [7, 0]
    actions(app["points"])["Remove row 2"].trigger()
    assert points(app) == [[5, 1], [7, 1]]
    app.trigger("undo")
    app.trigger("undo")
    assert points(app) == [[5, 1], [6, 0], [7, 1]]


def test_the_last_point_stays(app):
    app.show_train("saturated", with_table=True)
    app.paste("points", 0, 0, "[[1, 0]]")
    actions(app["points"])["Remove row 1"].trigger()
    assert points(app) == [[1, 0]]
    assert "at least one row" in app["race_status"].text()


def test_a_bad_point_is_marked_with_its_own_cause(app):
    app.show_train("saturated", with_table=True)
    app.enter("points", 0, 1, "oops")
    assert app["points"].cells.tip((0, 1)) == "“oops” is not a number."


def test_retyping_a_number_is_no_edit(app):
    app.show_train(with_table=True)
    app.enter("points", 0, 0, repr(points(app)[0][0]))
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    app.enter("model_targets", 0, 0, str(models_of(app.document.scene).targets.values[0, 0]))
    assert not app.document.history.can_undo


def test_shared_targets_take_names_and_mark_a_class_that_does_not_exist(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    names = models_of(app.document.scene).class_names
    app.paste("model_targets", 0, 0, "0\n-100\n7")
    app.enter("model_targets", 0, 0, names[2])
    assert models_of(app.document.scene).targets.values.ravel().tolist() == [2, -100, 7]
    (looks,) = zip(*app["model_targets"].cells.looks(range(3), range(1), None), strict=True)
    assert [look.is_faulty for look in looks] == [False, False, True]


def test_the_menus_paste_goes_to_the_pages_main_table(app, qapp):
    app.show_train("saturated", with_table=True)
    for page, table in (("train", "points"), ("explore", "predictions")):
        app.trigger(page)
        app.window.pages.current.setFocus()
        qapp.clipboard().setText("42")
        app.trigger("paste")
        assert 42 in map(float, app.cells(table)[0])
