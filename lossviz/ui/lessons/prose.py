"""A lesson's sentences: plain text with inline maths, and terms that explain themselves."""

import math
import re
from contextlib import suppress

from PySide6.QtCore import QByteArray, QEvent, QPointF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QFontMetrics,
    QHelpEvent,
    QImage,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from lossviz.text.glossary import PATTERN, term_at
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import term_tip
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.maths import TYPESET_SIZE, typeset_svg

MATHS = re.compile(r"\\\((.{0,300}?)\\\)")
# The maths font has no Chinese, so that is set as ordinary text.
_CHINESE = re.compile(r"\\text\{([^{}]*[一-鿿][^{}]*)\}|([一-鿿]+)")
# Maths looks smaller than our letters at the same size. The rest is in ems.
_MATHS_SCALE, _WIDEST_MATHS, _TALLEST_MATHS = 1.12, 40, 4
_MOST_LETTERS = 2000


class Prose(QWidget):
    """It shrinks, as far as the theme's least size, to stay within its `most_lines`."""

    def __init__(
        self, theme: Theme, name: str, size: float, most_lines: int, is_bold: bool = False
    ) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._theme, self._size, self._most_lines, self._is_bold = theme, size, most_lines, is_bold
        self._text, self._colour = "", "text"
        self._least_lines = 0
        # How far the deepest formula hangs below its line.
        self._overhang = 0.0
        self._document = QTextDocument(self, documentMargin=0, undoRedoEnabled=False)
        # Each formula's place in the document, its drawing, and its box from the baseline.
        self._formulas: list[tuple[int, QSvgRenderer, QRectF]] = []
        self._written = LastSeen[tuple[str, str, int, int]]()
        theme.changed.connect(self._take_height)

    def text(self) -> str:
        return self._text

    def say(self, text: str, colour: str = "text") -> None:
        if (text, colour) != (self._text, self._colour):
            self._text, self._colour = text, colour
            self.setAccessibleName(text)
            self._take_height()

    def keep_room(self, lines: int) -> None:
        """So that what is around it holds still."""
        self._least_lines = lines
        self._take_height()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._take_height()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._take_height()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        self._lay_out(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._document.drawContents(painter)
            layout = self._document.firstBlock().layout()
            for place, drawing, box in self._formulas:
                line = layout.lineForTextPosition(place)
                left = line.cursorToX(place)[0]  # type: ignore[index]
                drawing.render(painter, box.translated(left, line.y() + line.ascent()))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        exactly = Qt.HitTestAccuracy.ExactHit
        place = self._document.documentLayout().hitTest(QPointF(event.pos()), exactly)
        matches = PATTERN.finditer(self._document.toPlainText())
        tips = (
            term_tip(term_at(match)) for match in matches if match.start() <= place < match.end()
        )
        QToolTip.showText(event.globalPos(), next(tips, ""), self)
        return True

    def _take_height(self) -> None:
        if self.isVisible():
            self._lay_out(self.width())
            least = self._least_lines * self._line_height(self._size)
            written = self._document.size().height() + self._overhang
            height = math.ceil(max(written * bool(self._text), least))
            self.setFixedHeight(height)
            self.update()

    def _line_height(self, size: float) -> float:
        return 1.4 * self._theme.text_px(size)

    def _lay_out(self, width: int) -> None:
        colour = getattr(self._theme.palette, self._colour).name()
        if not self._written.changes_to((self._text, colour, self._theme.em, width)):
            return
        room = (self._most_lines + 0.45) * self._line_height(self._size)
        least = min(self._theme.least_size, self._size)
        for size in sorted(
            {max(self._size * s, least) for s in (1, 0.9, 0.8, 0.7, 0)}, reverse=True
        ):
            self._write(size, colour)
            self._document.setTextWidth(max(width, self._theme.px(4)))
            if self._document.size().height() <= room:
                break

    def _write(self, size: float, colour: str) -> None:
        self._document.clear()
        self._document.setDefaultFont(font := self._theme.font(size, self._is_bold))
        self._formulas = []
        cursor, letters = QTextCursor(self._document), QTextCharFormat()
        letters.setForeground(getattr(self._theme.palette, self._colour))
        text = " ".join(self._text[:_MOST_LETTERS].split())
        text = MATHS.sub(lambda maths: _CHINESE.sub(r"\\)\1\2\\(", maths[0]), text)
        for place, piece in enumerate(MATHS.split(text)):
            if place % 2 == 0:
                cursor.insertText(piece, letters)
            elif piece.strip() and not self._insert_formula(
                cursor, piece, colour, font.pixelSize()
            ):
                cursor.insertText(rf"\({piece}\)", letters)
        deepest = max((box.bottom() for _, _, box in self._formulas), default=0)
        self._overhang = max(deepest - QFontMetrics(font).descent(), 0)
        lines = QTextBlockFormat()
        lines.setLineHeight(
            self._overhang, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value
        )
        cursor.setBlockFormat(lines)

    def _insert_formula(self, cursor: QTextCursor, latex: str, colour: str, pixels: int) -> bool:
        """A blank picture keeps its room, and it is drawn over that in lines, which export well."""
        svg = b""
        with suppress(Exception):  # a teacher's LaTeX can fail in any way, and then stays as typed
            svg = typeset_svg(latex, (colour,), is_inline=True)
        drawing, scale = QSvgRenderer(QByteArray(svg)), _MATHS_SCALE * pixels / TYPESET_SIZE
        own = drawing.viewBoxF()
        box = QRectF(0, own.y() * scale, own.width() * scale, own.height() * scale)
        if not (
            0 < box.width() < _WIDEST_MATHS * pixels and box.height() < _TALLEST_MATHS * pixels
        ):
            return False
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        self._document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("blank"), blank)
        room = QTextImageFormat()
        room.setName("blank")
        room.setWidth(box.width())
        room.setHeight(max(-box.top(), 1))
        self._formulas.append((cursor.position(), drawing, box))
        cursor.insertImage(room)
        return True
