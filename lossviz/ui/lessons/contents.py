"""The lessons at a glance: a picture of each, and how far one has come in it."""

from functools import partial
from importlib.resources import files

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy

from lossviz.analysis.pictures.marks import grid_columns
from lossviz.lessons.playback import OpenLesson
from lossviz.lessons.progress import Progress, exercise_places
from lossviz.scene.lesson import Lesson
from lossviz.text import language
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.lessons.player import Player
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, button, column, label, row, tip_text
from lossviz.ui.widgets.grid import CENTRE, fitted
from lossviz.ui.widgets.guard import guarded

_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_THUMBNAIL = QSize(560, 260)


def numbered_title(lessons: list[OpenLesson[ViewState]], opened: OpenLesson[ViewState]) -> str:
    lesson = opened.lesson
    return f"{lessons.index(opened) + 1}  {lesson.title}" if lesson.name else lesson.title


class _Tile(QAbstractButton):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._theme, self._title, self._status, self._share = theme, "", "", 0.0
        self.thumbnail = QPixmap()

    def show_lesson(self, title: str, lesson: Lesson, progress: Progress) -> None:
        steps, exercises = len(lesson.steps), exercise_places(lesson)
        self._title, self._status = title, ""
        self._share = 1 if progress.has_reached_the_end else progress.place / steps
        if progress.is_done(lesson):
            self._status = f"✓ {tr('Done')}"
        elif progress.has_reached_the_end:
            solved = len(progress.solved & exercises)
            self._status = tr("{count} of {total} solved", count=solved, total=len(exercises))
        elif progress.place:
            self._status = tr("Step {step} of {steps}", step=progress.place + 1, steps=steps)
        self.setAccessibleName(title)
        self.setAccessibleDescription(self._status)
        self.setToolTip(tip_text(lesson.summary or title))
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, palette, pad = self._theme, self._theme.palette, self._theme.px(0.4)
        inside, metrics = self.rect().adjusted(pad, pad, -pad, -pad), theme.metrics()
        title = fitted(self._title, 3 * inside.width() - theme.px(4), metrics)
        tall = max(
            metrics.boundingRect(inside, _WRAPPED, title).height(), 2 * metrics.lineSpacing()
        )
        above = inside.adjusted(0, 0, 0, -tall - pad // 2)
        is_lit = self.hasFocus() or self.underMouse()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.prediction if is_lit else palette.border, 1 + is_lit))
            painter.setBrush(palette.card)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), pad, pad)
            if not self.thumbnail.isNull() and above.isValid():
                box = QRect(above)
                box.setSize(
                    self.thumbnail.size().scaled(above.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                box.moveCenter(above.center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawPixmap(box, self.thumbnail)
            painter.setFont(theme.font())
            painter.setPen(palette.text)
            painter.drawText(inside.adjusted(0, inside.height() - tall, 0, pad), _WRAPPED, title)
            bar = QRectF(pad, self.height() - 0.6 * pad, self._share * inside.width(), 0.45 * pad)
            painter.fillRect(bar, palette.target)
            if self._status:
                badge = QRect(above)
                badge.setSize(metrics.size(0, f" {self._status} "))
                badge.moveRight(above.right())
                painter.fillRect(badge, palette.picked)
                painter.drawText(badge, CENTRE, self._status)


class Contents(Panel):
    needs_curtain = False
    padding = 0.4, 0.2, 0.4
    refreshes_on_resize = True

    def __init__(self, player: Player, theme: Theme) -> None:
        super().__init__(ViewState(player.playback.state.document.scene, player), theme)
        self.state.setParent(self)
        self.setObjectName("contents")
        self._player, self._tiles = player, dict[OpenLesson[ViewState], _Tile]()
        self.notice = Line()
        tip = tr("Forget the steps that were seen and the exercises that were solved.")
        self._clear = button(
            tr("Clear the progress"), tip, self._ask_to_clear, "link", "clear_progress"
        )
        self._grid = QGridLayout()
        self._heading = row(label(tr("Choose a lesson"), "title"), (self.notice, 1), self._clear)
        self.setLayout(column(self._heading, (self._grid, 1)))

    def keep_thumbnail(self, opened: OpenLesson[ViewState], picture: QPixmap) -> None:
        """For a lesson that has none of its own."""
        smoothly = Qt.TransformationMode.SmoothTransformation
        small = picture.scaled(_THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio, smoothly)
        self._tile(opened).thumbnail = small

    def focus_on(self, opened: OpenLesson[ViewState]) -> None:
        self._tile(opened).setFocus()

    def restyle(self) -> None:
        self._grid.setSpacing(self.theme.px(0.4))
        self._heading.setSpacing(self.theme.px(1))

    def refresh(self) -> None:
        lessons, has_progress = self._player.playback.lessons, False
        for gone in self._tiles.keys() - set(lessons):
            self._tiles.pop(gone).deleteLater()
        across = grid_columns(len(lessons), 1.3, self.size().toTuple())
        for place, opened in enumerate(lessons):
            tile, progress = self._tile(opened), self._player.progress(opened.lesson)
            tile.show_lesson(numbered_title(lessons, opened), opened.lesson, progress)
            self._grid.removeWidget(tile)
            self._grid.addWidget(tile, *divmod(place, across))
            tile.show()
            has_progress |= progress != Progress()
        self._clear.setVisible(has_progress)

    def _tile(self, opened: OpenLesson[ViewState]) -> _Tile:
        if opened not in self._tiles:
            name = opened.lesson.name
            tile = self._tiles[opened] = _Tile(self.theme, f"lesson_{name or 'own'}")
            tile.setParent(self)
            tile.clicked.connect(partial(self._open, opened))
            if name:
                file = files("lossviz_resources") / "thumbnails" / f"{name}.{language.code}.png"
                tile.thumbnail = QPixmap(str(file))
        return self._tiles[opened]

    def _open(self, opened: OpenLesson[ViewState]) -> None:
        place = self._player.progress(opened.lesson).resumed(opened.lesson)
        self._player.playback.go_to(opened, place)

    def _ask_to_clear(self) -> None:
        question = tr("Start every lesson afresh? Your own lesson stays as it is.")
        ask(self, question, {tr("Clear the progress"): self._player.start_afresh}, tr("Cancel"))
