"""Trains a race: on a thread of its own, or a stretch at a time between the window's events."""

from threading import Event, Thread
from time import monotonic

from lossviz.analysis.training.race import Race, RunResult

_STEPS_A_TURN = 40


class RaceWorker:
    """The thread is a daemon, so that a long run never keeps the program from ending."""

    def __init__(self, race: Race, abandoned: Event) -> None:
        self.race, self._abandoned = race, abandoned
        self._stopped, self._started = Event(), monotonic()
        self._outcome: list[RunResult] | Exception = []
        self._thread = Thread(target=self._work, name="lossviz training", daemon=True)
        self._thread.start()

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    def stop(self) -> None:
        """It ends after the stretch that it is on, which takes a few milliseconds."""
        self._stopped.set()

    def wait(self, seconds: float | None) -> list[RunResult] | None:
        """The results, if it ends in that time."""
        self._thread.join(seconds)
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return None if self._thread.is_alive() else self._outcome

    def _work(self) -> None:
        try:
            while not (self.race.is_done or self._stopped.is_set() or self._abandoned.is_set()):
                self.race.advance()
            results = self.race.results()
            for result in results if self.race.is_done else ():
                _ = result.path_plane  # a long path's takes too long for the window's thread
            self._outcome = results
        except Exception as error:
            self._outcome = error


class TurnTaker:
    """For a short race during a drag, where a thread would fight each paint for Python's lock."""

    def __init__(self, race: Race) -> None:
        self.race, self._is_stopped, self._started = race, False, monotonic()

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    def stop(self) -> None:
        self._is_stopped = True

    def wait(self, seconds: float | None) -> list[RunResult] | None:
        """One stretch, and then the results if that was the last."""
        if self.race.is_done or self._is_stopped:
            return self.race.results()
        self.race.advance(_STEPS_A_TURN)
        return None
