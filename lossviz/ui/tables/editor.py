"""The field that opens over a cell, with a spreadsheet's keys."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from lossviz.files.tables.reading import is_one_cell
from lossviz.ui.widgets.grid import Index

Key = Qt.Key
Move = QAbstractItemView.CursorAction


def spreadsheet_move(event: QKeyEvent) -> Move | None:
    """Where Enter and Tab go."""
    if event.key() in (Key.Key_Return, Key.Key_Enter):
        upward = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        return Move.MoveUp if upward else Move.MoveDown
    moves: dict[int, Move] = {Key.Key_Tab: Move.MoveNext, Key.Key_Backtab: Move.MovePrevious}
    return moves.get(event.key())


class CellDelegate(QStyledItemDelegate):
    # The editor, and the way to go from it.
    left = Signal(QWidget, object)
    pasted_block = Signal(QWidget)
    # Numbers need no input method, which would swallow the keys that a clicker sends.
    takes_words = False

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, self.takes_words)
        editor.setAlignment(Qt.AlignmentFlag.AlignRight)
        return editor

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and isinstance(editor, QLineEdit):
            is_paste = event.matches(QKeySequence.StandardKey.Paste)
            if is_paste and not is_one_cell(QApplication.clipboard().text()):
                self.pasted_block.emit(editor)
                return True
            move = spreadsheet_move(event)
            move = _arrow_move(event, editor) if move is None else move
            if move is not None:
                self.left.emit(editor, move)
                return True
        return super().eventFilter(editor, event)


def _arrow_move(event: QKeyEvent, editor: QLineEdit) -> Move | None:
    """Left and right move through the text first, and leave the cell at its ends."""
    moves: dict[int, Move] = {Key.Key_Up: Move.MoveUp, Key.Key_Down: Move.MoveDown}
    if not editor.hasSelectedText():
        if editor.cursorPosition() == 0:
            moves[Key.Key_Left] = Move.MoveLeft
        if editor.cursorPosition() == len(editor.text()):
            moves[Key.Key_Right] = Move.MoveRight
    return moves.get(event.key())
