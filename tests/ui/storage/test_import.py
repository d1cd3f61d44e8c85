"""The preview of a file or a paste."""

import pytest

from lossviz.files.report import Request
from tests.cases import REFERENCE

FILES = REFERENCE / "files"


def choose(app, row):
    app["choices"].setCurrentRow(row)
    app.settle()


def mark(app, column, use):
    app["preview"].selectColumn(column)
    app.click("column_use", use)


@pytest.fixture
def opened(app, tmp_path):
    def open_text(text):
        (tmp_path / "a.csv").write_text(text)
        app.window.open(tmp_path / "a.csv")
        app.settle()

    return open_text


def test_the_preview_shows_the_loss_that_will_open(app):
    app.window.open(FILES / "score-named-y.csv")
    assert app["summary"].text().endswith("Loss 0.4194")
    assert not app["choices"].isVisible()
    app.answer("Use these numbers")
    assert (app.loss, app.document.scene.loss) == ("0.4194", "bce")


def test_the_command_opens_a_plain_file_on_its_loss(app):
    app.window.commands.open_request(Request(FILES / "label-guess-score.csv"), skips_preview=True)
    app.settle()
    assert (app.loss, app["offer"].text()) == ("0.4194", "Read y_prob against y_true. Change…")
    app.click("offer")
    assert app["preview"].isVisible()
    app.answer("Cancel")
    assert app["offer"].isVisible()


def test_another_loss_can_be_chosen(app):
    app.window.open(FILES / "observed-first.csv")
    app.choose("import_loss", "rmse")
    app.answer("Use these numbers")
    assert app.loss == f"{0.5545166**0.5:.4f}"


def test_one_of_several_models_is_picked(app):
    app.window.open(FILES / "two-classifiers.csv")
    choose(app, 1)
    app.answer("Use these numbers")
    assert app.loss == "0.2610"


def test_two_models_are_compared(app):
    app.window.open(FILES / "column-groups.csv")
    app.answer("Compare")
    assert [app[f"model{side}_loss_value"].text() for side in (0, 1)] == ["0.3828", "0.4716"]
    assert app["model1"].isVisible()
    assert app["model1"].accessibleName().startswith("B: model_sun, model_rain")


def test_a_question_has_no_default(app, opened):
    opened("sick,old,prob\n1,1,0.9\n0,0,0.2\n1,1,0.7\n0,0,0.1\n1,0,0.6\n")
    assert "More than one column" in app["question"].text()
    assert not app["accept"].isEnabled()
    assert not app["choices"].selectedItems()
    choose(app, 1)
    app.answer("Use these numbers")
    assert app.document.scene.tables["targets"].values.ravel().tolist() == [1, 0, 1, 0, 0]


def test_a_file_without_targets_is_not_joined_to_the_open_ones(app, opened):
    opened("id,cat,dog,pig\n1,2.5,0,0\n2,0,0.5,1.5\n3,0.5,1.5,0.5\n")
    app.answer("Open with empty targets")
    assert (app.loss, app.cells("targets")) == ("—", [[""]] * 3)
    assert app.document.scene.class_names == ("cat", "dog", "pig")


def test_it_is_joined_to_them_when_the_user_says_so(app, opened):
    opened("id,pig,dog,cat\n1,0.5,0.5,1.5\n2,1.5,0.5,0.5\n3,0.5,1.5,0.5\n")
    app.answer("Replace the open predictions")
    assert app.loss == "0.5514"


def test_columns_are_marked_by_hand(app, opened):
    opened("a,b,c\n1.5,7.5,9.5\n2.5,0.5,3.5\n")
    for column, use in enumerate(["Targets", "Not used", "Predictions"]):
        mark(app, column, use)
    app.answer("Use these numbers")
    assert app.loss == "32.5000"


def test_pasted_targets_pair_with_the_classes_by_name(app):
    app.paste("targets", 0, 0, "pig,dog,cat\n0,0,1\n1,0,0\n0,1,0")
    assert app.loss == "0.9759"


def test_pasted_ids_do_not_become_logits(app):
    app.paste("predictions", 0, 0, "id,cat,dog,pig\n1,1.5,0.5,0.5\n2,0.5,0.5,1.5\n3,0.5,1.5,0.5")
    app.answer("Replace the open predictions")
    assert app.loss == "0.5514"


def test_two_pasted_arrays_keep_a_kindred_loss(launch):
    app = launch("l1", [1], [2])
    app.paste("predictions", 0, 0, "tensor([0.5, 4.0]) tensor([1.5, 2.0])")
    app.answer("Use these numbers")
    assert app.loss == "1.5000"
