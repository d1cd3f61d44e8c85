"""The race that a document's training gives, and how far it has been played."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.training.race import RunResult, TrainingSet, race
from lossviz.files.built_in.presets import training_of
from lossviz.scene.pages import Training
from lossviz.text.errors import InputError
from lossviz.ui.state.document import Document, Edit
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.progressive_job import ProgressiveJob
from lossviz.ui.style.theme import Theme

LETTERS = "ABCD"
# With more points × steps × runs than this, the race is worked out between input events.
_AT_ONCE = 150_000


class RaceState(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._job = ProgressiveJob(self, self._finished)
        self._given: object = None
        self._training_set_given: object = None
        self._is_syncing = False
        self._step: int | None = None
        self.training_set: TrainingSet | None = None
        self.error: InputError | None = None
        self._results: list[RunResult] = []

    @property
    def results(self) -> list[RunResult]:
        """Empty while they are being worked out, and while the results are hidden."""
        return [] if self._document.is_hidden else self._results

    @property
    def training(self) -> Training:
        return training_of(self._document.scene)

    @property
    def step(self) -> int:
        """The end, until the user moves it."""
        return self.training.steps if self._step is None else min(self._step, self.training.steps)

    def go_to(self, step: int) -> None:
        self._step = None if step >= self.training.steps else step
        self.changed.emit()

    def sync(self) -> None:
        """Panels call this when they refresh, so a hidden page costs nothing."""
        training, options = self.training, self._document.scene.shared_options
        if (training, options) == self._given:
            return
        self._given, self._results = (training, options), []
        self._job.stop()
        ground = (training.points, options, [(run.loss, run.activation) for run in training.runs])
        if ground != self._training_set_given:
            self._training_set_given = ground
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


def race_of(document: Document) -> RaceState:
    return document.findChild(RaceState) or RaceState(document)


def training_edit(change: Callable[[Training], Training]) -> Edit:
    return lambda scene: scene.with_pages(training=change(training_of(scene)))


def setting(**fields: Any) -> Edit:
    return training_edit(lambda training: replace(training, **fields))


class RacePanel(Panel):
    """A panel that also follows the race."""

    def __init__(self, document: Document, theme: Theme, look: str = "card") -> None:
        super().__init__(document, theme, look)
        self.race = race_of(document)
        self.race.changed.connect(self.mark_stale)

    def catch_up(self) -> None:
        self.race.sync()
        super().catch_up()
