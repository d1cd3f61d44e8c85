import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QWidget

from lossviz.analysis.training.backpropagation import Parameter
from lossviz.files.scenes.scene_file import open_file
from lossviz.scene.arguments import read_arguments
from lossviz.ui.diagnose.chart_card import CHART_TITLES
from lossviz.ui.lessons.step_editor import StepEditor
from lossviz.ui.plots.canvas import Canvas
from tests.driver import LEFT, Key


def plots(app):
    app.rest()
    return sorted(each.objectName() for each in app.window.findChildren(Canvas) if each.isVisible())


def step(app):
    return app.window.pages.player.playback.step


def saved(app, path):
    app.window.findChild(StepEditor).save_to(path)
    return open_file(path)


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
@pytest.mark.parametrize("page", ["explore", "compare", "train", "diagnose"])
def test_a_captured_step_has_the_plots_that_were_on_screen(launch, page, size):
    app = launch(size=size)
    app.trigger(page)
    before = plots(app)
    app.trigger("add_step")
    assert plots(app) == before
    assert all(each.height() > 40 for each in app.window.findChildren(Canvas) if each.isVisible())


def test_the_tab_the_selection_and_the_zoom_are_captured_and_saved(launch, tmp_path):
    app = launch("mse")
    app.show_plots()
    app.click_cell("targets", 1, 0)
    app["landscape"].set_spans((-1, 2), (0, 3))
    app["landscape"].navigated.emit()
    app.trigger("add_step")
    saved(app, tmp_path / "a.lossviz")
    student = launch()
    student.window.open(tmp_path / "a.lossviz")
    state = student.window.pages.active
    assert "picture0" not in plots(student)
    assert student["landscape"].spans == ((-1, 2), (0, 3))
    assert (state.selected, state.selected_key) == ((1, 0), "targets")


@pytest.mark.parametrize("race_step", [0, 37])
def test_a_races_step_run_and_weight_are_captured_and_saved(launch, tmp_path, race_step):
    app = launch(size=(1920, 1080))
    app.show_train("xor")
    race = app.state.race
    race.go_to(race_step)
    race.select_run(1)
    race.select_parameter(Parameter(1, 0, 2))
    app.click("network_lines", "Weights")
    app.trigger("add_step")
    assert saved(app, tmp_path / "a.lossviz").steps[0] == step(app)
    app.rest()
    own = app.window.pages.active.race
    assert (own.step, own.selected_run, own.selected_parameter) == (race_step, 1, (1, 0, 2))
    assert "network_weights" in step(app).panels


def test_the_panel_menu_stays_open_while_ticking(app):
    app.trigger("add_step")
    (menu := app["step_panels"].menu()).popup(app.window.geometry().center())
    explore = next(each for each in menu.findChildren(QMenu) if each.title() == "Explore")
    explore.popup(app.window.geometry().center())
    for title in ("Curves", "Working"):
        action = next(each for each in explore.actions() if each.text() == title)
        QTest.mouseClick(explore, LEFT, pos=explore.actionGeometry(action).center())
        assert (explore.isVisible(), menu.isVisible(), action.isChecked()) == (True, True, True)
    assert step(app).panels[-2:] == ("curves", "working")
    menu.close()


def write(app, kind, **fields):
    app.click("step_exercise")
    app.click("exercise_kind", kind)
    for name, text in fields.items():
        app[name].setText(text)


def test_a_teacher_writes_each_kind_of_exercise_and_a_student_solves_them(launch, tmp_path):
    app = launch("mse")
    app.trigger("add_step")
    write(app, "Choice", question="Which?", reply_A="small", why_A="Look again.", reply_B="large")
    assert "say which is correct" in app["exercise_status"].text()
    app.click("correct_B")
    app.answer("OK")
    for kind, answer in (("Number", "2 * $loss"), ("Goal", "$loss < 0.1")):
        app.trigger("explore")
        app.trigger("add_step")
        write(app, kind, exercise_answer=answer, exercise_hint="Think.")
        app.answer("OK")
    app.enter("predictions", 0, 0, "2")
    assert app["feedback"].text().startswith("✓")
    lesson = saved(app, tmp_path / "a.lossviz")
    assert lesson.steps[2].scene.predictions.value((0, 0)) == 0  # trying it did not spoil it

    student = launch()
    student.window.open(tmp_path / "a.lossviz")
    student.settle()
    student.click("choice_A")
    assert student["feedback"].text() == "✗ Look again."
    student.click("choice_B")
    student.press(Key.Key_PageDown)
    student.fill("answer", "2.67")
    assert student["feedback"].text().startswith("✓")
    student.press(Key.Key_PageDown)
    student.click("show_answer")
    assert float(student.loss) < 0.1


@pytest.mark.parametrize(
    ("kind", "answer", "complaint"),
    [
        ("Number", "$lose", "no live number"),
        ("Number", "2 +", "cannot be read"),
        ("Number", "$entropy", "no answer"),
        ("Goal", "$loss", "compares"),
        ("Goal", "$loss < 9", "already"),
    ],
)
def test_the_form_refuses_an_exercise_that_could_not_be_checked(launch, kind, answer, complaint):
    app = launch("mse")
    app.trigger("add_step")
    write(app, kind, exercise_answer=answer)
    assert complaint in app["exercise_status"].text()
    app.answer("OK")
    assert app.dialog().findChild(QWidget, "question")
    QTest.keyClick(app.dialog(), Key.Key_Escape)
    assert len([each for each in app.window.findChildren(QDialog) if each.isVisible()]) == 2
    app.window.findChild(QMessageBox).defaultButton().click()
    assert step(app).exercise is None


def test_a_teacher_keeps_their_own_answer_to_a_goal(launch):
    app = launch("mse")
    app.trigger("add_step")
    write(app, "Goal", exercise_answer="$target_1 < 1")
    app.answer("OK")
    app.enter("targets", 0, 0, "0.5")
    app.click("step_solution")
    assert app.cells("targets")[0] == ["2"]
    app.click("show_answer")
    assert app.cells("targets")[0] == ["0.5"]


def test_a_copy_of_a_lesson_of_the_course_keeps_all_of_it(app, tmp_path):
    app.trigger("lessons")
    app.click("lesson_temperature")
    original = app.window.pages.player.playback.current.lesson
    app.click("copy_lesson")
    copy = saved(app, tmp_path / "a.lossviz")
    assert (copy.steps, copy.summary) == (original.steps, original.summary)


def test_the_contents_list_a_lesson_that_was_begun_before_they_were_seen(app):
    app.trigger("add_step")
    app.click("contents_link")
    assert app["lesson_bce"].isVisible()
    app.click("lesson_own")
    assert app["step_caption"].isVisible()


def test_save_means_the_lesson_while_it_is_showing(app, tmp_path):
    app.trigger("add_step")
    saved(app, path := tmp_path / "a.lossviz")
    app.type("More")
    app.trigger("save")
    assert open_file(path).steps[0].caption == "More"
    assert "a.lossviz" in app["lesson_notice"].text()


def test_capturing_while_presenting_leaves_the_keys_to_the_presenter(app):
    app.present((1280, 720))
    app.trigger("add_step")
    app.press(Key.Key_B)
    assert (app["blank"].isVisible(), step(app).caption) == (True, "")


def test_a_presented_capture_with_an_exercise_keeps_its_plots_large(app):
    app.show_plots()
    app.trigger("add_step")
    assert not app["label_smoothing"].isVisible()  # it was folded away
    write(app, "Goal", exercise_answer="$loss < 0.8 and $wrong < 2")
    app.answer("OK")
    app.present((1280, 720))
    assert min(app["landscape"].frame.size().toTuple()) > 180


def test_the_largest_plot_of_a_page_stays_the_largest(launch):
    app = launch(size=(1920, 1080))
    app.trigger("train")
    app.trigger("add_step")
    shown = [each for each in app.window.findChildren(Canvas) if each.isVisible()]
    assert max(shown, key=lambda each: each.width() * each.height()) is app["fit0"]


@pytest.mark.parametrize("name", CHART_TITLES)
def test_the_rows_picked_on_diagnose_are_captured_and_saved(launch, tmp_path, name):
    app, numbers = launch(size=(1920, 1080)), np.random.default_rng(0)
    loss, targets = "cross_entropy", numbers.integers(3, size=400)
    if name in ("scatter", "residuals"):
        loss, targets = "mse", numbers.normal(size=(400, 3))
    app.document.load("", read_arguments(loss, [numbers.normal(size=(400, 3)), targets], {}))
    app.trigger("diagnose")
    app.rest()
    chart = app[name]
    app.drag(chart, *[chart.box.scenePos() + chart.frame.center()] * 2)
    picked = app.state.diagnosis.filter[1].rows
    app.trigger("add_step")
    saved(app, tmp_path / "a.lossviz")
    student = launch()
    student.window.open(tmp_path / "a.lossviz")
    student.rest()
    for each in (app, student):
        assert (each.window.pages.active.diagnosis.filter[1].rows == picked).all()
