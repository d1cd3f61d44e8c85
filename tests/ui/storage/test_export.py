from xml.etree import ElementTree

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenuBar,
    QSlider,
    QWidget,
)

from lossviz.files.built_in.lessons import lesson_named
from lossviz.ui.storage.export_dialog import export
from lossviz.ui.storage.pictures import picture, save_picture
from lossviz.ui.widgets import grid
from lossviz.ui.window.export_subjects import export_subjects
from tests.driver import Driver
from tests.ui.legibility import painted_texts

FIRST_STEPS = [Driver.show_plots]


def test_a_panel_goes_to_the_clipboard_at_4k(app):
    app.trigger("export")
    app["export_subject"].setCurrentText("Landscape")
    app["export_size"].setCurrentText("4K")
    app.answer("Copy")
    picture = QApplication.clipboard().image()
    assert picture.size().toTuple() == (3840, 2160)


def test_svg_and_pdf_hold_text_and_lines_as_vectors(app, tmp_path):
    for name in ("a.svg", "a.pdf"):
        export(app.window, app.export_subject(), tmp_path / name)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    texts = [each.text for each in root.iter() if each.tag.endswith("text")]
    assert {"0.9759", "the other rows: 0.6913"} <= set(texts)
    assert "−4" in "".join(texts)  # the sign may come from another font, and so stand apart
    assert "Sans Serif" not in {each.get("font-family") for each in root.iter()}
    assert b"/FontFile" in (tmp_path / "a.pdf").read_bytes()


def test_an_svg_has_each_axis_where_the_sheet_has_it(app, tmp_path):
    save_picture(sheet := app.export_subject().make(), tmp_path / "a.svg")
    drawn = QImage(sheet.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    plot = sheet.findChild(QWidget, "landscape")
    for axis in plot.axes:
        box = axis.geometry().toRect().translated(plot.mapTo(sheet, QPoint()))
        strip = Image.fromqimage(drawn.copy(box.adjusted(6, 6, -6, -6))).convert("L")
        assert sum(strip.histogram()[:128]) > 50


def test_a_race_becomes_a_gif_and_cancelling_leaves_no_file(app, qtbot, tmp_path):
    app.trigger("train")
    app.fill("steps", "5")
    export(app.window, app.export_subject(), tmp_path / "no.gif")
    app.answer("Cancel")
    export(app.window, app.export_subject(), tmp_path / "race.gif")
    qtbot.waitUntil((tmp_path / "race.gif").exists, timeout=60_000)
    with Image.open(tmp_path / "race.gif") as film:
        assert (film.n_frames, film.size) == (6, (1280, 720))
    assert not (tmp_path / "no.gif").exists()


def controls_on(sheet):
    kinds = QAbstractButton, QComboBox, QLineEdit, QMenuBar, QSlider
    shown = (each for kind in kinds for each in sheet.findChildren(kind) if each.isVisible())
    # An exercise's choices are its text, and a table's corner is blank.
    names = (each.objectName() for each in shown)
    return [name for name in names if not name.startswith(("choice_", "qt_tableview"))]


def hints_on(sheet):
    words = "Drag", "Click", "Scroll", "Hint", "Show the answer"
    return [text for text in painted_texts(sheet) if any(word in text for word in words)]


@pytest.mark.parametrize("page", ["explore", "compare", "train", "diagnose"])
def test_no_slide_or_figure_has_a_menu_a_button_or_a_hint(launch, page):
    app = launch(size=(1920, 1080))
    app.trigger(page)
    subjects = export_subjects(app.window.pages)
    assert len(subjects) > 1
    for subject in subjects:
        sheet = subject.make()
        assert (subject.title, controls_on(sheet), hints_on(sheet)) == (subject.title, [], [])


def test_a_figure_keeps_the_zoom_of_the_screen(app):
    app["landscape"].set_spans((-1, 2), (0, 3))
    app["landscape"].navigated.emit()
    sheet = app.export_subject("Landscape").make()
    assert sheet.findChild(QWidget, "landscape").spans == ((-1, 2), (0, 3))


def test_a_lessons_pdf_is_a_deck_with_its_answers_at_the_end(app):
    app.window.pages.play(lesson_named("optimisers"))
    deck = app.export_subject("The whole lesson").make()
    pages = [(" ".join(painted_texts(deck)), controls_on(deck)) for _ in deck.pages()]
    assert [controls for _, controls in pages] == [[]] * 8
    texts = [text for text, _ in pages]
    assert "0.0732" in texts[0]  # the race has been played
    assert not [text for text in texts if "Hint" in text or "Show the answer" in text]
    assert "large enough to arrive" not in texts[6]
    assert "Learning rate = 0.2. This rate is large enough to arrive" in texts[7]
    assert lesson_named("optimisers").summary in texts[7]
    assert app.window.pages.player.playback.place == 0


@pytest.mark.parametrize(("language", "drag"), [("en", "Drag"), ("zh_CN", "拖动")])
def test_a_handout_does_not_ask_for_a_drag_as_the_slide_does(app, language, drag):
    if language != "en":
        app.trigger("language")
    app.window.pages.play(lesson_named("what-a-loss-is"))
    app.rest()
    on_screen = app["caption"].text()
    deck = app.export_subject().make()
    app.settle()
    on_paper = deck.findChild(QWidget, "caption").text()
    assert on_paper
    assert drag not in on_paper
    assert on_screen.removeprefix(on_paper).lstrip().startswith(drag)


def test_a_pictured_table_has_no_drop_down_arrows(app, monkeypatch):
    sheet, arrows = app.export_subject().make(), []
    app.settle()
    monkeypatch.setattr(grid, "paint_drop_down_arrow", lambda *_: arrows.append(1))
    picture(sheet)
    assert not arrows
    sheet.grab()
    assert len(arrows) == 3
