"""The diagnosis of a document, worked out when a view asks for it, and the rows picked."""

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.explain.diagnosing import Diagnosis, diagnose, diagnosis_of
from lossviz.analysis.pictures.chart import RowFilter
from lossviz.ui.state.document import Document
from lossviz.ui.widgets.progressive_job import ProgressiveJob

# In cells: up to these, all of it is worked out at once, or its rows are.
_ALL_AT_ONCE, _ROWS_AT_ONCE = 5_000, 1_500_000


class DiagnosisState(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._found: Diagnosis | None = None
        self._is_started = False
        # With the name of the chart that it came from.
        self.filter: tuple[str, RowFilter] | None = None
        self._evaluation = document.evaluation
        self._job = ProgressiveJob(self, self._take)
        document.changed.connect(self._follow_document)
        document.gesture_ended.connect(self.changed)

    def current(self) -> Diagnosis | None:
        """None on an error, and until the rows are read. A large table waits for a drag's end."""
        self._follow_document()
        evaluation = self._evaluation
        if evaluation and not self._is_started:
            size = evaluation.problem.inputs.size
            if size > _ALL_AT_ONCE and self._document.gesture:
                return None
            self._is_started = True
            if size <= _ALL_AT_ONCE:
                self._found = diagnosis_of(evaluation)
            else:
                work = diagnose(evaluation)
                self._found = next(filter(None, work)) if size <= _ROWS_AT_ONCE else None
                self._job.start(work, at_once=False)
        return self._found

    def _follow_document(self) -> None:
        """An edit ends the work, so that it never runs beside a drag."""
        if self._evaluation is not self._document.evaluation:
            self._job.stop()
            self._evaluation, self._is_started = self._document.evaluation, False
            self._found = self.filter = None

    def set_filter(self, chosen: tuple[str, RowFilter] | None) -> None:
        self.filter = chosen
        self.changed.emit()

    def _take(self, found: Diagnosis) -> None:
        self._found = found
        self.changed.emit()
