import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

import lossviz
from lossviz.ui.window.language import use_language
from tests.cases import reference
from tests.driver import LEFT, PLAIN, Driver, Key
from tests.ui.legibility import faults, painted_texts

DIGITS = reference("digits_figures")
LOGITS, TARGETS = np.array(DIGITS["logits"]), np.array(DIGITS["targets"])
LOSSES = lossviz.evaluate("cross_entropy", LOGITS, TARGETS).row_losses
NAMES = [f"scan_{number}" for number in range(len(TARGETS))]


@pytest.fixture
def diagnose(launch):
    def opened(*arguments, **options):
        app = launch(*arguments, **options)
        app.trigger("diagnose")
        app.rest()
        return app

    return opened


@pytest.fixture
def digits(diagnose):
    return diagnose("cross_entropy", LOGITS, TARGETS, row_names=NAMES)


def listed(app):
    return [cells[0] for cells in app.cells("row_list")]


def pick(app, chart, start, end=None):
    app.drag(app[chart], app[chart].position_of(start), app[chart].position_of(end or start))


def click_header(app, section):
    header = app["row_list"].horizontalHeader()
    QTest.mouseClick(
        header.viewport(), LEFT, PLAIN, QPoint(header.sectionPosition(section) + 15, 5)
    )


@pytest.mark.parametrize(("rows", "page"), [(120, "diagnose"), (8, "explore")])
def test_show_opens_many_rows_on_diagnose(qapp, rows, page):
    app = Driver.of(lossviz.show("cross_entropy", LOGITS[:rows], TARGETS[:rows], block=False))
    app.settle()
    assert (app.window.pages.name, app.loss) == (page, f"{LOSSES[:rows].mean():.4f}")
    app.close()


def test_the_worst_row_is_first_and_a_click_opens_it(digits):
    assert digits["accuracy"].text() == f"{DIGITS['accuracy']:.1%}"
    assert listed(digits) == [NAMES[row] for row in np.argsort(-LOSSES, kind="stable")]
    digits.click_cell("row_list", 1, 0)
    assert digits.window.pages.name == "explore"
    assert digits.state.selected[0] == np.argsort(-LOSSES)[1]


def test_a_header_sorts_and_a_second_click_reverses(digits):
    click_header(digits, 0)
    assert listed(digits) == NAMES
    click_header(digits, 0)
    assert listed(digits) == NAMES[::-1]
    digits.press(Key.Key_Down)
    digits.press(Key.Key_Return)
    assert digits.window.pages.name == "explore"


def test_each_chart_filters_the_list(digits):
    def named(is_listed):
        return {NAMES[row] for row in np.flatnonzero(is_listed)}

    pick(digits, "class_losses", (8, 0.01))
    assert set(listed(digits)) == named(TARGETS == 8)
    true, predicted = TARGETS[LOSSES.argmax()], LOGITS[LOSSES.argmax()].argmax()
    pick(digits, "confusion", (predicted, -true))
    assert set(listed(digits)) == named((true == TARGETS) & (LOGITS.argmax(axis=1) == predicted))
    pick(digits, "concentration", (1.01, 1), (LOSSES.max(), 1))
    assert set(listed(digits)) == named(LOSSES >= 1)
    pick(digits, "calibration", (0.95, 0.5))
    assert set(listed(digits)) == named(1 / np.exp(LOGITS - LOGITS.max(1)[:, None]).sum(1) > 0.9)
    digits.click("all_rows")
    assert len(listed(digits)) == len(NAMES)


def test_numbers_have_their_own_charts(diagnose):
    targets = np.arange(40.0)
    app = diagnose("mse", targets + np.where(targets == 7, 20, np.sin(targets)), targets)
    pick(app, "scatter", (7, 27))
    assert listed(app) == ["8 [7]"]
    pick(app, "residuals", (-0.5, -5), (41, 5))
    assert len(listed(app)) == 39


def test_a_fix_is_one_undoable_click_and_drops_the_filter(diagnose):
    app = diagnose("cross_entropy", LOGITS, (TARGETS + 3) % 10)
    before = app.loss
    assert f"would give {LOSSES.mean():.4f}" in app["finding0"].text()
    pick(app, "class_losses", (8, 0.01))
    app.click("finding0_fix")
    app.rest()
    assert (app.loss, len(listed(app))) == (f"{LOSSES.mean():.4f}", len(NAMES))
    app.trigger("undo")
    assert app.loss == before


def test_rows_with_nan_are_listed_reached_and_left_out(diagnose):
    logits = LOGITS.copy()
    logits[[5, 77], [3, 6]] = np.nan
    app = diagnose("cross_entropy", logits, TARGETS)
    assert listed(app) == ["6 [5]", "78 [77]"]
    app.click_cell("row_list", 0, 0)
    assert app.state.selected == (5, 3)
    app.click("next_nan")
    assert (app.state.selected, app["predictions"].current) == ((77, 6), (77, 6))
    app.click("fix")
    assert app.loss == f"{np.delete(LOSSES, [5, 77]).mean():.4f}"


def test_tokens_are_shown_as_text_and_a_click_opens_one(diagnose):
    words = [" <b>the", " cat", " sat", " down"]
    app = diagnose("cross_entropy", LOGITS[None, :4], TARGETS[None, :4], row_names=[words])
    text = app["token_text"]
    assert text.toPlainText() == "<b>the cat sat down"
    cursor = QTextCursor(text.document())
    cursor.setPosition(text.toPlainText().index("sat") + 1)
    QTest.mouseClick(text.viewport(), LEFT, PLAIN, text.cursorRect(cursor).center())
    assert (app.window.pages.name, app.state.selected[0]) == ("explore", 2)


def test_an_edit_never_leaves_old_findings(diagnose):
    app = diagnose("cross_entropy", np.tile(LOGITS, (10, 1)), np.tile(TARGETS, 10))
    app.trigger("explore")
    app.enter("predictions", 0, int(TARGETS[0]), "-500")
    app.trigger("diagnose")
    assert app.cells("row_list")[0][0] == "1 [0]"
    assert "still running" in app["finding0"].text()
    app.rest()
    assert "still running" not in app["finding0"].text()


def test_hidden_results_stay_hidden(digits):
    digits.state.hide_results(True)
    digits.window.resize(1100, 700)
    digits.settle()
    assert not any(digits[name].isVisible() for name in ("accuracy", "row_list", "confusion"))


@pytest.mark.parametrize("size", [(960, 516), (1024, 768), (1280, 720)])
@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_the_page_fits(diagnose, size, language):
    use_language(language)
    app = diagnose("cross_entropy", LOGITS, TARGETS, row_names=NAMES, size=size)
    assert app.window.size().toTuple() == size
    assert [
        each for each in faults(app.window, 0) if each.startswith(("overlap", "squeezed"))
    ] == []


def test_the_presenter_turns_through_every_chart(digits):
    digits.window.presenter.toggle()
    seen = set()
    for _ in range(3):
        digits.rest()
        seen |= {*digits.window.pages.current.views()[0]}
        digits.window.presenter.turn(1)
    assert seen == {"findings", "rows", "concentration", "class_losses", "confusion", "calibration"}


def test_three_rows_are_not_called_unremarkable(app):
    app.trigger("diagnose")
    assert "so few rows show little" in " ".join(painted_texts(app.window))
