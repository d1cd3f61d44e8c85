"""How one step moves into the next, where both are about the same scene."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from lossviz.scene.blending import blended
from lossviz.scene.scene import Scene
from lossviz.ui.state.document import Document
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.progressive_job import ProgressiveJob

_FRAME_MS, _GLIDE_FRAMES, _FADE_FRAMES = 16, 24, 10


class Glide(QObject):
    """Moves a document's numbers from another scene's to its own."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job = ProgressiveJob(self, lambda _: None)
        self._document: Document | None = None

    def start(self, document: Document, start: Scene) -> None:
        self.stop()
        self._document = document
        self._job.start(self._frames(document, start), interval=_FRAME_MS)

    def stop(self) -> None:
        self._job.stop()
        document, self._document = self._document, None
        if document and document.gesture and document.gesture.is_arrival:
            document.end_gesture()

    def _frames(self, document: Document, start: Scene) -> Iterator[bool]:
        gesture = document.begin_arrival()
        for frame in range(_GLIDE_FRAMES):
            if document.gesture is not gesture:  # the user took hold of something
                break
            time = frame / _GLIDE_FRAMES
            document.continue_gesture(partial(blended, start, share=time * time * (3 - 2 * time)))
            yield True
        self.stop()


class Fade(QWidget):
    """The last picture, over the new one, growing paler."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture, self._opacity = QPixmap(), 0.0
        self._job = ProgressiveJob(self, self._show)
        self.hide()

    def start(self, picture: QPixmap, corner: QPoint) -> None:
        self._picture = picture
        self.setGeometry(QRect(corner, picture.deviceIndependentSize().toSize()))
        self.raise_()
        opacities = (frame / _FADE_FRAMES for frame in reversed(range(_FADE_FRAMES)))
        self._job.start(opacities, interval=_FRAME_MS)

    def stop(self) -> None:
        self._job.stop()
        self._show(0)

    def _show(self, opacity: float) -> None:
        self._opacity = opacity
        self._picture = self._picture if opacity else QPixmap()
        self.setVisible(opacity > 0)
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(self._opacity)
            painter.drawPixmap(0, 0, self._picture)
