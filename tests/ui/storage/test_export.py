from xml.etree import ElementTree

from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from lossviz.ui.storage.export_dialog import export
from tests.driver import Driver

FIRST_STEPS = [Driver.show_plots]


def test_a_panel_goes_to_the_clipboard_at_4k(app):
    app.trigger("export")
    app["export_subject"].setCurrentText("Landscape")
    app["export_size"].setCurrentText("4K")
    app.answer("Copy")
    picture = QApplication.clipboard().image()
    assert picture.height() == 2160
    assert picture.width() < 3000


def test_svg_and_pdf_hold_text_and_lines_as_vectors(app, tmp_path):
    for name in ("a.svg", "a.pdf"):
        export(app.window, app.window.theme, tmp_path / name)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    texts = [each.text for each in root.iter() if each.tag.endswith("text")]
    assert {"0.9759", "the other rows: 0.6913"} <= set(texts)
    assert "−4" in "".join(texts)  # the sign may come from another font, and so stand apart
    assert "Sans Serif" not in {each.get("font-family") for each in root.iter()}
    assert b"/FontFile" in (tmp_path / "a.pdf").read_bytes()


def test_an_svg_has_each_axis_where_the_window_has_it(app, tmp_path):
    export(app.window, app.window.theme, tmp_path / "a.svg")
    drawn = QImage(app.window.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
    plot = app["landscape"]
    for axis in plot.axes:
        box = axis.geometry().toRect().translated(plot.mapTo(app.window, QPoint()))
        strip = Image.fromqimage(drawn.copy(box.adjusted(6, 6, -6, -6))).convert("L")
        assert sum(strip.histogram()[:128]) > 50


def test_a_race_becomes_a_gif_and_cancelling_leaves_no_file(app, qtbot, tmp_path):
    app.trigger("train")
    app.fill("steps", "5")
    export(app.window, app.window.theme, tmp_path / "no.gif")
    app.answer("Cancel")
    export(app.window, app.window.theme, tmp_path / "race.gif")
    qtbot.waitUntil((tmp_path / "race.gif").exists, timeout=60_000)
    with Image.open(tmp_path / "race.gif") as film:
        assert (film.n_frames, film.size) == (6, (1280, 720))
    assert not (tmp_path / "no.gif").exists()
