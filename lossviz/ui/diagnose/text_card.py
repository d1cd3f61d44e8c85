"""The tokens as running text, each coloured by its loss."""

from bisect import bisect_right

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from lossviz.analysis.diagnosis.listing import columns_of
from lossviz.analysis.diagnosis.tokens import is_text, tokens_of
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.row_notes import window_around
from lossviz.analysis.explain.diagnosing import Diagnosis
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.diagnose.card import DiagnosisCard
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.palette import blend
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import column, label, named, row, tip_text
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.turners import Turners

_MOST_TOKENS, _LINE_HEIGHT = 1024, 135


class TokenText(QTextEdit):
    # With the token's place among those shown.
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        named(self, "token_text", tr("Text"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        # Where each token's letters begin.
        self.starts: list[int] = []

    def token_at(self, point: QPoint) -> int | None:
        in_text = point + QPoint(0, self.verticalScrollBar().value())
        letter = self.document().documentLayout().hitTest(in_text, Qt.HitTestAccuracy.ExactHit)
        return bisect_right(self.starts, letter) - 1 if letter >= 0 and self.starts else None

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (place := self.token_at(event.position().toPoint())) is not None:
            self.picked.emit(place)


class TextCard(DiagnosisCard):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, tr("The text, coloured by loss"), "text")
        self._text, self._place = TokenText(), label(tone="muted", name="text_rows")
        self._rows, self._written = range(0), LastSeen[tuple[Evaluation | None, int]]()
        self._text.picked.connect(lambda place: state.open_row(self._rows[place]))
        self._turners = Turners("text", self._place, self._turn)
        self._heading = row((self.title, 1), *self._turners.widgets)
        self.setLayout(column(self._heading, self.hint, (self._text, 1)))

    def restyle(self) -> None:
        super().restyle()
        self._heading.setSpacing(self.theme.px(0.4))
        self._written.forget()

    def refresh(self) -> None:
        found, selected = self.state.diagnosis.current(), self.state.selected[0]
        if not self._written.changes_to((found.evaluation if found else None, selected)):
            return
        self._text.clear()
        self._text.starts, total = [], self.document.scene.predictions.shape[0]
        has_text = found is not None and is_text(self.document.scene)
        rows = self._rows = window_around(selected, total, _MOST_TOKENS) if has_text else range(0)
        self._place.setText(
            tr(
                "Rows {first} to {last} of {rows:,}",
                first=rows.start + 1,
                last=rows.stop,
                rows=total,
            )
        )
        self._turners.show_range(rows, total)
        self.hint.say(tr("These rows are not tokens.") if found else "")
        if found and has_text:
            self._write(found, selected)

    def _write(self, found: Diagnosis, selected: int) -> None:
        palette, readout, text = self.theme.palette, found.readout, self._text
        worst = readout.worst_loss
        hint = tr(
            "The deepest red is a loss of {value}. Click a token to open it on Explore.",
            value=brief(worst),
        )
        self.hint.say(hint)
        columns, cursor = columns_of(found.evaluation, readout), QTextCursor(text.document())
        plain, lines = QTextCharFormat(), QTextBlockFormat()
        plain.setFont(self.theme.font(1.2))
        lines.setLineHeight(_LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        lines.setBottomMargin(self.theme.px(0.6))
        cursor.beginEditBlock()
        cursor.setBlockFormat(lines)
        for each, (gap, letters) in zip(
            self._rows, tokens_of(found.evaluation.scene, self._rows), strict=True
        ):
            look = QTextCharFormat(plain)
            share = min(max(readout.rows.loss[each] / worst, 0), 1)
            look.setBackground(blend(palette.card, palette.error, 0.45 * share))
            look.setForeground(palette.text if readout.is_counted[each] else palette.muted)
            look.setFontItalic(not readout.is_counted[each])
            look.setFontUnderline(each == selected)
            look.setToolTip(
                tip_text(", ".join(f"{c.title} {c.text(each)}" for c in columns if c.text(each)))
            )
            cursor.insertText(gap, plain)
            text.starts.append(cursor.position())
            cursor.insertText(letters, look)
        cursor.endEditBlock()
        cursor.setPosition(text.starts[selected - self._rows.start])
        text.setTextCursor(cursor)

    def _turn(self, way: int) -> None:
        self.state.go_to_row(self._rows.stop if way > 0 else self._rows.start - 1)
