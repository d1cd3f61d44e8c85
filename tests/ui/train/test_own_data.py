import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from tests.driver import CTRL, Driver, Key
from tests.ui.legibility import painted_texts

FIRST_STEPS = [Driver.show_train]
RANDOM = np.random.default_rng(2)


def write(path, header, *columns):
    lines = [header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def houses(tmp_path):
    area, age = RANDOM.uniform(500, 4000, 120).round(), RANDOM.uniform(0, 80, 120).round()
    price = (150 * area - 900 * age + 2e5 + RANDOM.normal(0, 1e4, 120)).round()
    streets = [f"street {n}" for n in range(120)]
    return write(
        tmp_path / "a.csv", "Id,age,street,面积,price", range(120), age, streets, area, price
    )


def paste(app, text):
    QApplication.clipboard().setText(text)
    app.window.pages.current.setFocus()
    app.press(Key.Key_V, CTRL)
    app.rest()


def test_house_prices_stay_on_train_and_converge_in_their_own_units(app, houses):
    explored = app.document.scene.tables
    app.window.open(houses)
    app.rest()
    (result,) = app.state.race.results
    assert (app.window.pages.name, app.document.scene.tables) == ("train", explored)
    assert app["race_status"].text().endswith("left out: Id, street.")
    assert result.stopped is None
    assert 4000 < result.held_qualities[-1] < 15_000
    app.choose("plotted0", 1)
    app.choose("plotted1", 2)
    assert [axis.title for axis in app["fit0"].axes] == ["面积", "price"]
    xs, prices = app["fit0"].lines[0].points[100]
    assert prices == pytest.approx(150 * xs + 2e5 - 900 * 40, rel=0.06)
    app.click("standardise")
    app.choose("run_optimizer", "sgd")
    app.rest()
    assert app.state.race.results[0].qualities[-1] > 50_000


def test_another_column_becomes_the_target(app, houses):
    app.window.open(houses)
    app.choose("training_target", 1)
    assert app.state.race.data.names == ("age", "price", "面积")


def test_words_become_classes_whatever_their_order(app, tmp_path):
    kinds = np.repeat(["setosa", "virginica", "versicolor"], 30)
    noise, signal = RANDOM.normal(size=(2, 90)).round(2), np.repeat([1, 9, 5], 30)
    columns = noise[0], signal + noise[1] / 4, noise[1], signal - noise[0] / 4, kinds
    app.window.open(write(tmp_path / "a.csv", "a,b,c,d,species", *columns))
    app.choose("run_batch_size", 8)
    app.rest()
    assert [app[f"class{c}"].text() for c in range(3)] == [
        "● setosa",
        "■ versicolor",
        "▲ virginica",
    ]
    assert [axis.title for axis in app["fit0"].axes] == ["b", "d"]
    result = app.state.race.results[0]
    assert result.held_qualities[-1] == 1
    assert len(set(result.learner.data.targets[result.batch(0)])) > 1


def test_the_window_asks_where_words_could_be_the_target(app):
    paste(app, "kind,size,mass\n" + "cat,1,4\ndog,2,9\n" * 3)
    app.answer("kind")
    assert app.state.race.data.names == ("size", "mass", "kind")


def test_a_few_whole_numbers_are_classes_until_they_are_called_numbers(app):
    paste(app, "\n".join(f"{n / 7}\t{3 + 2 * (n % 3)}" for n in range(30)))
    assert app.state.race.training.class_names == ("3", "5", "7")
    app.click("target_kind", "Numbers")
    training = app.state.race.training
    assert (training.points.values[:3, 1].tolist(), training.runs[0].loss) == ([3, 5, 7], "mse")


def test_spellings_of_a_class_are_one_and_an_empty_column_is_left_out(app):
    paste(app, "x,notes,label\n1.5,,Cat\n2,,dog\n3,,cat.\n4,,A+\n5,,A-\n")
    training = app.state.race.training
    assert training.class_names == ("A+", "A-", "Cat", "dog")
    assert training.points.values.T.tolist() == [[1.5, 2, 3, 4, 5], [2, 3, 2, 0, 1]]


def test_two_arrays_are_inputs_and_targets(app, tmp_path):
    np.savez(path := tmp_path / "a.npz", y=np.arange(8) % 2, X=RANDOM.normal(size=(8, 2)))
    app.window.open(path)
    assert app.state.race.data.names == ("X 0", "X 1", "y")


def test_incomplete_rows_are_marked_and_can_be_removed(app):
    paste(app, "x,y\n1,2.5\n2,\n3,7.5\nNA,1\n")
    assert app["race_status"].text().startswith("Data, row 2, y")
    assert app["points"].isVisible()
    app.click("race_act")
    assert app.cells("points") == [["1", "2.5"], ["3", "7.5"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1, 2, 3]", "a column for each input"),
        ("name,label\nann,1\nbob,0", "holds numbers to learn from"),
        (str(np.ones((2, 102)).tolist()), "100 inputs each"),
    ],
    ids=["one column", "only words", "too wide"],
)
def test_what_cannot_be_trained_on_is_refused_and_nothing_is_lost(app, text, cause):
    before = app.document.scene
    paste(app, text)
    assert cause in app["race_status"].text()
    assert app.document.scene is before


def test_a_former_target_keeps_its_classes_through_saving_and_reopens_on_train(app, tmp_path):
    paste(app, "size,mass,label\n" + "1.5,4.5,cat\n2.5,9.5,dog\n" * 3)
    app.choose("training_target", 0)
    app.window.file_controller.save_to(path := tmp_path / "a.lossviz")
    app.trigger("explore")
    app.window.open(path)
    assert app.window.pages.name == "train"
    app.choose("training_target", 1)
    assert app.state.race.training.class_names == ("cat", "dog")


def test_a_loss_for_labels_on_prices_says_so(app, houses):
    app.window.open(houses)
    app.choose("run_loss", "bce_with_logits")
    app.rest()
    assert "meant for labels, 0 to 1" in app["race_status"].text()


def test_the_network_draws_the_plotted_inputs_of_many(app):
    paste(app, str(RANDOM.normal(size=(30, 41)).round(2).tolist()))
    app.choose("plotted0", 33)
    assert {"x34", "28 more"} <= set(painted_texts(app["network"].parent()))
