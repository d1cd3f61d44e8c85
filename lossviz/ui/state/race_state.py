"""The race that a document's training gives, and how far it has been played."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.training.race import Objective, RunResult, TrainingSet, objective, race
from lossviz.files.built_in.presets import training_of
from lossviz.scene.pages import Training
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.ui.state.document import Document
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.progressive_job import ProgressiveJob

# With more points × steps × runs than this, the race is worked out between input events.
_AT_ONCE = 150_000
Options = dict[str, object]


class RaceState(QObject):
    changed = Signal()

    def __init__(self, document: Document, is_hidden: Callable[[], bool]) -> None:
        super().__init__(document)
        self._document, self._is_hidden = document, is_hidden
        self._job = ProgressiveJob(self, self._finished)
        self._raced = LastSeen[tuple[Training, Options]]()
        self._prepared = LastSeen[tuple[Table, Options, list[Objective]]]()
        self._is_syncing = False
        self._step: int | None = None
        self.training_set: TrainingSet | None = None
        self.error: InputError | None = None
        self._results: list[RunResult] = []

    @property
    def results(self) -> list[RunResult]:
        """Empty while they are being worked out, and while the results are hidden."""
        return [] if self._is_hidden() else self._results

    @property
    def training(self) -> Training:
        return training_of(self._document.scene)

    @property
    def step(self) -> int:
        """The end, until the user moves it."""
        return self.training.steps if self._step is None else min(self._step, self.training.steps)

    def go_to(self, step: int) -> None:
        self._step = None if step >= self.training.steps else max(step, 0)
        self.changed.emit()

    def sync(self) -> None:
        """Panels call this when they refresh, so a hidden page costs nothing."""
        training, options = self.training, self._document.scene.shared_options
        if not self._raced.changes_to((training, options)):
            return
        self._results = []
        self._job.stop()
        if self._prepared.changes_to((training.points, options, [*map(objective, training.runs)])):
            try:
                self.training_set, self.error = TrainingSet(training, options), None
            except InputError as error:
                self.training_set, self.error = None, error.with_traceback(None)
        if self.training_set:
            self._is_syncing = True
            work = len(self.training_set.inputs) * training.steps * len(training.runs)
            self._job.start(race(self.training_set, training), at_once=work <= _AT_ONCE)
            self._is_syncing = False

    def _finished(self, results: list[RunResult]) -> None:
        self._results = results
        if not self._is_syncing:
            self.changed.emit()
