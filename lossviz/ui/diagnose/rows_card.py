"""Every row, worst first. A click opens one on Explore."""

import numpy as np

from lossviz.analysis.diagnosis.listing import Column, columns_of, name_column, sorted_rows
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.diagnosing import Diagnosis
from lossviz.analysis.pictures.chart import Region
from lossviz.losses.numerics import Array
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.diagnose.card import DiagnosisCard
from lossviz.ui.diagnose.row_table import RowTable
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import button, column, row

_Source = Evaluation | InputError | None
# The column to sort by, from the end, and whether the largest comes first.
_Sorting = tuple[int, bool]
WORST_FIRST: _Sorting = -1, True


class RowsCard(DiagnosisCard):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, tr("Rows"), "rows")
        self.table = RowTable(theme)
        self.table.opened.connect(state.open_row)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self._all = button(
            tr("Show all rows"),
            tr("List every row again."),
            lambda: state.diagnosis.set_filter(None),
            "link",
            "all_rows",
        )
        self.setLayout(column(row((self.title, 1), self._all), self.hint, (self.table, 1)))
        self._columns: list[Column] = []
        self.sorting, self._order = WORST_FIRST, np.arange(0)
        self._bars: Array | None = None
        self._read, self._sorted = LastSeen[_Source](), LastSeen[tuple[_Source, _Sorting]]()
        self._listed = LastSeen[tuple[_Source, _Sorting, tuple[str, Region] | None]]()
        self._pointed = LastSeen[int]()

    def restyle(self) -> None:
        super().restyle()
        self.table.restyle()

    def refresh(self) -> None:
        found, chosen = self.state.diagnosis.current(), self.state.diagnosis.filter
        source = found.evaluation if found else self.document.error
        if self._read.changes_to(source):
            self._take_columns(found)
        if self._sorted.changes_to((source, self.sorting)) and found:
            place, is_descending = self.sorting
            is_counted = None if place == -len(self._columns) else found.readout.is_counted
            self._order = sorted_rows(self._columns[place], is_descending, is_counted)
        is_new = self._listed.changes_to(
            (source, self.sorting, (chosen[0], chosen[1].box) if chosen else None)
        )
        if is_new:
            self._list(found)
        if self._pointed.changes_to(selected := self.state.selected[0]) or is_new:
            self.table.point_at(selected, scrolls=not is_new)

    def _take_columns(self, found: Diagnosis | None) -> None:
        error, before = self.document.error, len(self._columns)
        if found:
            readout = found.readout
            self._columns = columns_of(found.evaluation, readout)
            self._bars = np.nan_to_num(readout.rows.loss / readout.worst_loss).clip(0, 1)
        else:
            self._order, self._bars = np.array(error.rows if error else (), np.intp), None
            self._columns = [name_column(self.document.scene)] * bool(len(self._order))
        if len(self._columns) != before:
            self.sorting = WORST_FIRST

    def _list(self, found: Diagnosis | None) -> None:
        chosen, rows = self.state.diagnosis.filter, self._order
        title = tr("Rows, worst first") if self.sorting == WORST_FIRST else tr("Rows")
        hint, titles = (
            tr("Click a row to open it on Explore."),
            [str(each.title) for each in self._columns],
        )
        if found:
            titles[self.sorting[0]] += " ▾" if self.sorting[1] else " ▴"
        elif len(rows):
            title = tr("Rows with NaN")
        else:
            hint = (
                tr("The rows return when the input is fixed.")
                if self.document.error
                else tr("Reading the rows…")
            )
        if chosen:
            rows = rows[chosen[1].rows[rows]]
            hint = tr(
                "{count:,} of {rows:,} rows: {which}.",
                count=len(rows),
                rows=len(self._order),
                which=chosen[1].description,
            )
        self.title.say(hint if chosen and self.is_plain else title, tone="")
        self.hint.say(hint, "prediction" if chosen else "muted")
        self._all.setVisible(chosen is not None)
        self.table.show_rows(self._columns, titles, rows, self._bars)

    def _sort_by(self, section: int) -> None:
        place, (old, is_descending) = section - len(self._columns), self.sorting
        self.sort(place, not is_descending if place == old else self._columns[place].is_number)

    def sort(self, place: float, is_descending: bool) -> None:
        if place in range(-len(self._columns), 0):
            self.sorting = int(place), is_descending
            self.mark_stale()
