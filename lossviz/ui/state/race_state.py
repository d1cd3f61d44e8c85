"""The race that a document's training gives, how far it has been played, and what is selected."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Event

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.training.backpropagation import Parameter
from lossviz.analysis.training.learner import Learner
from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.race import Race, RunResult
from lossviz.files.built_in.presets import training_of
from lossviz.scene.pages import Training
from lossviz.text.errors import InputError
from lossviz.ui.state.document import Document
from lossviz.ui.state.race_worker import RaceWorker, TurnTaker
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.progressive_job import ProgressiveJob

# In seconds. A race that is forecast to be this short needs no thread; in a drag, half as long.
_AT_ONCE = 0.04
# The last results stay up this long, marked as stale, before a race shows how far it has come.
_PATIENCE = 0.4
# A drag lets a race finish that is forecast to be this short, or none ever would.
_WORTH_FINISHING = 0.25
# Long enough to hand the interpreter to the worker.
_POLL, _POLL_MS = 0.0002, 5


class RaceState(QObject):
    changed = Signal()

    def __init__(self, document: Document, is_hidden: Callable[[], bool]) -> None:
        super().__init__(document)
        self._document, self._is_hidden = document, is_hidden
        self._job = ProgressiveJob(self, self._take)
        self._abandoned = Event()
        self.destroyed.connect(self._abandoned.set)
        self._seen = LastSeen[Training]()
        self._raced, self._prepared = LastSeen[Training](), LastSeen[Training]()
        self._race: Race | None = None
        self._worker: RaceWorker | TurnTaker | None = None
        # The results, and the race that they are of.
        self._results: list[RunResult] = []
        self._shown: Race | None = None
        self._reached = 0
        # None for the end.
        self._step: int | None = None
        self.go_to_opening_step()
        self._run = 0
        self.data: TrainingSet | None = None
        self.error: InputError | None = None
        self.selected_point: int | None = None
        self.selected_parameter: Parameter | None = None

    @property
    def results(self) -> list[RunResult]:
        """Empty while the results are hidden."""
        return [] if self._is_hidden() else self._results

    def outcome(self) -> list[RunResult]:
        """Hidden or not. Empty until the present set-up has been trained to its end."""
        self.sync()
        return self._results if self.is_complete and not self.is_stale else []

    @property
    def is_stale(self) -> bool:
        """Whether the results are still those of the set-up before."""
        return self._shown is not self._race

    @property
    def is_training(self) -> bool:
        return self._worker is not None

    @property
    def is_complete(self) -> bool:
        """Whether the results, stale or not, go to their last step."""
        return bool(self._results) and self._reached == self._results[0].schedule.steps

    @property
    def reached(self) -> int:
        """The last step that the present set-up has been trained to."""
        return 0 if self.is_stale else self._reached

    @property
    def learners(self) -> list[Learner]:
        return self._race.learners if self._race else []

    @property
    def training(self) -> Training:
        return training_of(self._document.scene)

    @property
    def step(self) -> int:
        last = min(self.training.steps, self._reached) if self._results else self.training.steps
        return last if self._step is None else min(self._step, last)

    @property
    def selected_run(self) -> int:
        return min(self._run, len(self.training.runs) - 1)

    @property
    def selected_result(self) -> RunResult | None:
        return self.results[self.selected_run] if self.results else None

    def go_to(self, step: int) -> None:
        self._step = None if step >= self.training.steps else max(step, 0)
        self.changed.emit()

    def go_to_opening_step(self) -> None:
        """The opening example waits at its start, and any other shows its end."""
        self.go_to(self.training.steps if self._document.scene.pages.training else 0)

    def select_run(self, place: int) -> None:
        self._run = place
        self.changed.emit()

    def select_point(self, row: int | None) -> None:
        if row != self.selected_point:
            self.selected_point = row
            self.changed.emit()

    def select_parameter(self, parameter: Parameter | None) -> None:
        self.selected_parameter = parameter
        self.changed.emit()

    def cancel(self) -> None:
        """What has been trained stays."""
        if worker := self._worker:
            worker.stop()
            worker.wait(None)
        self._job.stop()
        self._worker = None
        if self._race:
            self._take((self._race, self._race.results()))

    def resume(self) -> None:
        if self._race and not self._worker:
            self._start(self._race)
            self.changed.emit()

    def sync(self) -> None:
        """Panels call this when they refresh, so a hidden page costs nothing."""
        if not self._seen.changes_to(training := self.training):
            return
        if not self._raced.changes_to(training := replace(training, plotted=(0, 1), recipe=None)):
            return
        try:
            if self._prepared.changes_to(replace(training, start=(0, 0), steps=0, runs=())):
                self.data = None
            self.data = self.data or TrainingSet(training)
            self._race, self.error = Race(training, self.data, self.learners), None
        except InputError as error:
            self._race, self.error = None, error.with_traceback(None)
        self._train(self._race, len(training.runs))

    def _train(self, race: Race | None, runs: int) -> None:
        is_dragging, worker = self._document.is_dragging, self._worker
        old = [(each.learner.data.width, each.learner.data.classes) for each in self._results]
        is_alike = self.data is not None and old == [(self.data.width, self.data.classes)] * runs
        if worker and race and is_alike and is_dragging and worker.race.seconds < _WORTH_FINISHING:
            return
        if worker:
            worker.stop()
        self._worker = None
        self._job.stop()
        if race is None:
            self._store(None, [])
        elif race.seconds <= _AT_ONCE / (1 + is_dragging):
            self._store(race, race.finished())
        else:
            if not is_alike:
                self._store(race, race.results())
            self._start(race)

    def _start(self, race: Race) -> None:
        takes_turns = self._document.is_dragging and race.seconds < _WORTH_FINISHING
        self._worker = TurnTaker(race) if takes_turns else RaceWorker(race, self._abandoned)
        self._job.start(self._follow(self._worker), False, 0 if takes_turns else _POLL_MS)

    def _follow(
        self, worker: RaceWorker | TurnTaker
    ) -> Iterator[tuple[Race, list[RunResult]] | None]:
        due = _PATIENCE
        while (results := worker.wait(_POLL)) is None:
            if is_due := worker.seconds > due and not self._document.is_dragging:
                due = worker.seconds + _PATIENCE / 2
            yield (worker.race, worker.race.results()) if is_due else None
        self._worker = None
        if self._race and self._race is not worker.race:
            self._start(self._race)
        yield worker.race, results

    def _store(self, race: Race | None, results: list[RunResult]) -> None:
        self._shown, self._results = race, results
        going = (len(each.path) - 1 for each in results if not each.stopped)
        self._reached = min(going, default=results[0].schedule.steps if results else 0)

    def _take(self, outcome: tuple[Race, list[RunResult]]) -> None:
        self._store(*outcome)
        self.changed.emit()
