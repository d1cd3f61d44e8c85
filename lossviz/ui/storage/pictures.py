"""Pictures of a slide or a figure: pixels, vectors and animations."""

from collections.abc import Generator, Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QPoint, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from lossviz.files.disk import writing_to
from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.ui.plots.canvas import Canvas
from lossviz.ui.style.style_sheet import style_sheet
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.playback_controls import PlaybackControls
from lossviz.ui.widgets.progressive_job import finish_jobs

_MOST_FRAMES, _FRAME_MS, _GIF_WIDTH = 75, 80, 1280
_SHEET = QSize(1920, 1080)


class Exportable(QWidget):
    """A sheet of 1920 × 1080 that is never on screen."""

    def __init__(self, like: Theme, is_for_a_class: bool) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("look", "sheet")
        self.setFixedSize(_SHEET)
        self.theme = Theme(self)
        self.theme.take_looks(like.dark, like.text_scale, _SHEET)
        self.theme.set_presenting(is_for_a_class or like.presenting)
        self.setPalette(self.theme.qt_palette())
        self.setStyleSheet(style_sheet(self.theme))

    def pages(self) -> Iterator[None]:
        """It shows each page of a PDF in turn."""
        yield


def picture(widget: Exportable, width: int | None = None) -> QImage:
    scale = (width or widget.width()) / widget.width()
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(widget.theme.palette.card)
    with QPainter(image) as painter:
        draw(widget, painter)
    image.setDevicePixelRatio(1)
    return image


def save_picture(widget: Exportable, path: Path, width: int | None = None) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".png":
            picture(widget, width).save(buffer, "PNG")  # type: ignore[call-overload]
        case ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            svg.setOutputDevice(buffer)
            svg.setResolution(QPicture().logicalDpiX())
            svg.setSize(widget.size())
            svg.setViewBox(widget.rect())
            # Drawn directly, each widget's clip would be written without its offset.
            recording = QPicture()
            with QPainter(recording) as painter:
                draw(widget, painter)
            with QPainter(svg) as painter:
                recording.play(painter)
        case ".pdf":
            pdf = QPdfWriter(buffer)
            pdf.setTitle(widget.windowTitle())
            pdf.setResolution(96)
            points, exactly = QSizeF(widget.size()) * 0.75, QPageSize.SizeMatchPolicy.ExactMatch
            pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
            pdf.setPageMargins(QMarginsF())
            with QPainter(pdf) as painter:
                for number, _ in enumerate(widget.pages()):
                    if number:
                        pdf.newPage()
                    draw(widget, painter)
        case _:
            raise InputError(Message("A picture’s name must end in .png, .pdf, .svg or .gif."))
    with writing_to(path) as file:
        file.write(buffer.data().data())


def playback_of(window: QWidget) -> PlaybackControls | None:
    controls = window.findChildren(PlaybackControls)
    return next((each for each in controls if each.play.isVisible() and each.isEnabled()), None)


def film(widget: Exportable, window: QWidget, path: Path) -> Generator[float, None, None]:
    """Plays the window's descent or race, which `widget` follows, into a GIF.

    It yields the share that is done. Close it to cancel.
    """
    from PIL import Image

    if (playback := playback_of(window)) is None:
        raise InputError(Message("There is no descent or training here to make a GIF of."))
    playback.pause()
    before, length, frames = playback.step, playback.length, []

    def frame_at(step: int) -> Image.Image:
        playback.moved.emit(step)
        image = picture(widget, _GIF_WIDTH)
        size, pixels = (image.width(), image.height()), bytes(image.constBits())
        return Image.frombuffer("RGB", size, pixels, "raw", "BGRX", image.bytesPerLine(), 1)

    try:
        # With one palette and a spare entry for "unchanged", a frame stores only what moved.
        first, last = frame_at(0), frame_at(length)
        ends = Image.new("RGB", (first.width, 2 * first.height))
        ends.paste(first)
        ends.paste(last, (0, first.height))
        palette = ends.quantize(255, method=Image.Quantize.FASTOCTREE)
        for step in sorted({round(length * n / _MOST_FRAMES) for n in range(_MOST_FRAMES + 1)}):
            frames.append(frame_at(step).quantize(palette=palette, dither=Image.Dither.NONE))
            yield step / length
    finally:
        playback.moved.emit(before)
    with writing_to(path) as file:
        durations = [_FRAME_MS] * (len(frames) - 1) + [1500]
        frames[0].save(
            file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
        )


def draw(widget: QWidget, painter: QPainter) -> None:
    # Layouts first, since a plot that changes size starts its picture again.
    for _ in range(3):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
    finish_jobs(widget.window())
    painters: list[Theme | Canvas] = [
        *widget.window().findChildren(Theme),
        *widget.findChildren(Canvas),
    ]
    for each in painters:
        each.is_exporting = True
    try:
        widget.render(painter, QPoint())
    finally:
        for each in painters:
            each.is_exporting = False
