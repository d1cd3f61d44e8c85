"""Shows what was read, and lets the user say which columns are what."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QPushButton, QTableView, QWidget

from lossviz.files.importing import imported
from lossviz.files.tables.columns import Use, guess_uses
from lossviz.files.tables.sheet import Sheet
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.controls import STRETCH, Segments, Selector, column, label, row, set_tone
from lossviz.ui.tables.models import NO_PARENT, Index, Role
from lossviz.ui.theme import Theme

_MOST_ROWS = 200


def _titles() -> dict[Use, str]:
    return {
        Use.PREDICTIONS: tr("Predictions"),
        Use.TARGETS: tr("Targets"),
        Use.NOTHING: tr("Not used"),
    }


class _SheetModel(QAbstractTableModel):
    def __init__(self, sheet: Sheet, uses: Sequence[Use], theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._sheet = sheet
        self._uses = uses
        self._palette = theme.palette

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else min(len(self._sheet.values), _MOST_ROWS)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._sheet.values.shape[1]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell, palette = (index.row(), index.column()), self._palette
        value, text = self._sheet.values[cell], self._sheet.text(*cell)
        use = self._uses[cell[1]] if self._uses else None
        if role == Role.DisplayRole:
            return brief(value) if value == value else text or tr("(empty)")
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole:
            return palette.muted if use is Use.NOTHING else palette.text
        if role != Role.BackgroundRole or use in (None, Use.NOTHING):
            return None
        if value != value and not (text and use is Use.TARGETS):
            return palette.error_fill
        return palette.selection if use is Use.PREDICTIONS else palette.picked

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        names = self._sheet.columns
        name = names[section] if names else tr("column {index}", index=section)
        return f"{_titles()[self._uses[section]]}\n{name}" if self._uses else name


def _sheet_view(theme: Theme) -> QTableView:
    view = QTableView()
    view.setProperty("look", "preview")
    view.setAccessibleName(tr("Preview"))
    view.setTabKeyNavigation(False)
    view.horizontalHeader().setDefaultSectionSize(theme.px(8))
    view.horizontalHeader().setHighlightSections(False)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(theme.px(1.6))
    return view


def _cancel_button(dialog: QDialog) -> QPushButton:
    cancel = QPushButton(tr("Cancel"), autoDefault=False)
    cancel.clicked.connect(dialog.reject)
    return cancel


class ReadingDialog(QDialog):
    """Each way to read an ambiguous text, side by side."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        question: str,
        readings: Mapping[str, tuple[Sheet, Callable[[], object]]],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Which is right?"))
        choices = row()
        for title, (sheet, choose) in readings.items():
            view, pick = _sheet_view(theme), QPushButton(title, autoDefault=False)
            view.setModel(_SheetModel(sheet, [], theme, view))
            view.setSelectionMode(QTableView.SelectionMode.NoSelection)
            pick.clicked.connect(partial(self._choose, choose))
            choices.addLayout(column(view, pick))
        text = label(question)
        text.setWordWrap(True)
        layout = column(text, choices, row(STRETCH, _cancel_button(self)))
        layout.setContentsMargins(*[theme.em] * 4)
        self.setLayout(layout)
        self.resize(theme.px(21) * len(readings), theme.px(22))

    def _choose(self, choose: Callable[[], object]) -> None:
        self.accept()
        choose()


class PreviewDialog(QDialog):
    """`result_scene` is what accepting it would open."""

    def __init__(
        self, parent: QWidget, theme: Theme, title: str, scene: Scene, sheets: Sequence[Sheet]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._theme, self._scene, self._sheets = theme, scene, sheets
        self._uses = guess_uses(sheets)
        self.result_scene = scene
        self._sheet = Selector("sheet", tr("The sheet or array to show."))
        self._sheet.setAccessibleName(tr("Sheet"))
        self._sheet.offer(
            {p: each.name or tr("Array {number}", number=p + 1) for p, each in enumerate(sheets)}
        )
        self._sheet.setCurrentIndex(
            next((p for p, u in enumerate(self._uses) if Use.PREDICTIONS in u), 0)
        )
        self._sheet.setHidden(len(sheets) == 1)
        self._sheet.currentIndexChanged.connect(self._turn_to_sheet)
        self._use = Segments("column_use", tr("What the selected columns hold."))
        self._use.chosen.connect(self._assign)
        self._view = _sheet_view(theme)
        self._view.setObjectName("preview")
        self._view.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self._summary = label()
        self._summary.setObjectName("summary")
        self._summary.setWordWrap(True)
        self._accept = QPushButton(tr("Use these numbers"), default=True)
        self._accept.setObjectName("accept")
        self._accept.clicked.connect(self.accept)
        top = row(self._sheet, STRETCH, label(tr("Select columns, then mark them as:")), self._use)
        bottom = row(self._summary, _cancel_button(self), self._accept)
        bottom.setStretch(0, 1)
        layout = column(top, self._view, bottom)
        layout.setContentsMargins(*[theme.em] * 4)
        self.setLayout(layout)
        self.resize(theme.px(56), theme.px(34))
        self._show_sheet()

    def _turn_to_sheet(self) -> None:
        """A sheet that has no part yet takes over from the one that had both."""
        place = self._sheet.currentIndex()
        used = [own for own in self._uses if set(own) != {Use.NOTHING}]
        if len(used) == 1 and Use.TARGETS in used[0] and used[0] is not self._uses[place]:
            self._uses = [[Use.NOTHING] * len(own) for own in self._uses]
            (self._uses[place],) = guess_uses([self._sheets[place]])
        self._show_sheet()

    def _show_sheet(self) -> None:
        place = self._sheet.currentIndex()
        self._view.setModel(_SheetModel(self._sheets[place], self._uses[place], self._theme, self))
        self._view.selectionModel().currentChanged.connect(self._show_use)
        self._show_use()
        self._summarise()

    def _show_use(self) -> None:
        uses = self._uses[self._sheet.currentIndex()]
        self._use.offer(_titles(), uses[max(self._view.currentIndex().column(), 0)])

    def _assign(self, use: Use) -> None:
        uses, selection = (
            self._uses[self._sheet.currentIndex()],
            self._view.selectionModel().selection(),
        )
        for part in map(selection.at, range(selection.count())):
            uses[part.left() : part.right() + 1] = [use] * part.width()
        self._view.clearSelection()
        self._view.model().headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(uses) - 1)
        self._view.viewport().update()
        self._show_use()
        self._summarise()

    def _summarise(self) -> None:
        try:
            self.result_scene = scene = imported(self._scene, self._sheets, self._uses)
        except InputError as error:
            text, is_usable = str(error), False
        else:
            sizes = [
                tr(
                    "{table} {rows:,} × {columns:,}",
                    table=role.title,
                    rows=scene.tables[key].shape[0],
                    columns=scene.tables[key].shape[1],
                )
                for key, role in scene.roles.items()
            ]
            named = [
                name
                for sheet, uses in zip(self._sheets, self._uses, strict=True)
                for name, use in zip(sheet.columns, uses, strict=False)
                if use is Use.TARGETS
            ]
            sizes[-1] += f" ({named[0]})" if len(named) == 1 else ""
            text, is_usable = " · ".join([*sizes, str(scene.loss_type.title)]), True
        self._summary.setText(text)
        set_tone(self._summary, "" if is_usable else "error")
        self._accept.setEnabled(is_usable)
