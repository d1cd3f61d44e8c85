"""Where one is in which lesson. Each step plays in a state of its own, which keeps its edits."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Generic, Protocol, TypeVar

from lossviz.analysis.evaluation.switching import switch_loss
from lossviz.lessons.draft import step_ids
from lossviz.lessons.exercises import Attempt
from lossviz.lessons.wording import named_like, translated
from lossviz.scene.history import History
from lossviz.scene.lesson import Lesson, Step
from lossviz.scene.scene import Scene


class _Document(Protocol):
    scene: Scene
    history: History

    def commit(self) -> None: ...

    def reword(self, scene: Scene) -> None: ...


class _State(Protocol):
    @property
    def document(self) -> _Document: ...

    def discard(self) -> None: ...


State = TypeVar("State", bound=_State)


class OpenLesson(Generic[State]):
    def __init__(self, lesson: Lesson, make_state: Callable[[Scene], State]) -> None:
        self._untranslated, self._make_state = lesson, make_state
        self.lesson = translated(lesson)
        self._states: dict[int, State] = {}
        # For a step that changes the loss: the scene that it was made from.
        self._sources: dict[int, Scene] = {}
        self.attempts = defaultdict[int, Attempt](Attempt)

    def state(self, place: int) -> State:
        step, own = self.lesson.steps[place], self._states.get(place)
        if step.scene:
            self._states[place] = own or self._make_state(step.scene)
            return self._states[place]
        before = self.state(place - 1)
        if not step.change:
            return before
        source = before.document.scene
        # It follows edits of the step before, until it has edits of its own.
        if own is None or (self._sources[place] is not source and not own.document.history.count()):
            if own:
                own.discard()
            self._sources[place] = source
            scene = switch_loss(source, step.change.loss)
            scene = replace(scene, activation=step.change.activation, options=step.change.options)
            self._states[place] = self._make_state(scene)
        return self._states[place]

    def rearrange(self, lesson: Lesson) -> None:
        """For steps that all have a scene. One that is live here keeps its state and history."""
        spare = {id(state.document.scene): state for state in self._states.values()}
        self.lesson, self._states = lesson, {}
        self.attempts.clear()
        for place, step in enumerate(lesson.steps):
            if state := spare.pop(id(step.scene), None):
                self._states[place] = state
        for state in spare.values():
            state.discard()

    def as_it_stands(self) -> Lesson:
        """The lesson with every step's live scene, so that its steps can be put in any order.

        A step with a goal keeps the scene that it starts from, or trying it would spoil it.
        """
        steps = []
        for place, step in enumerate(self.lesson.steps):
            has_goal = step.scene and step.exercise and step.exercise.kind == "goal"
            scene = step.scene if has_goal else self.state(place).document.scene
            steps.append(replace(step, scene=scene, change=None))
        return replace(self.lesson, steps=tuple(steps), name="")

    def start_afresh(self) -> None:
        """Without any edits or answers."""
        for state in self._states.values():
            state.discard()
        self._states.clear()
        self.attempts.clear()

    def translate(self) -> None:
        """Into the language that is now in use. Edits stay."""
        if self.lesson.name:
            self.lesson = translated(self._untranslated)
            for place, state in self._states.items():
                scenes = (step.scene for step in self.lesson.steps[place::-1])
                old = state.document.scene
                state.document.reword(named_like(old, next(filter(None, scenes))))
                for attempt in (each for each in self.attempts.values() if each.scene is old):
                    attempt.scene = state.document.scene


class Playback(Generic[State]):
    """Calls `moved` after each move, with whether a step was entered."""

    def __init__(
        self,
        lessons: Iterable[Lesson],
        make_state: Callable[[Scene], State],
        moved: Callable[[bool], object],
    ) -> None:
        self._make_state, self._moved = make_state, moved
        self.lessons = [OpenLesson(lesson, make_state) for lesson in lessons]
        self.current, self.place = self.lessons[0], 0
        self.state = self.current.state(0)
        # The contents show in place of the step.
        self.shows_contents = True
        # The teacher's own lesson, while it has steps.
        self.draft: OpenLesson[State] | None = None

    @property
    def step(self) -> Step:
        return self.current.lesson.steps[self.place]

    def go_to(self, opened: OpenLesson[State], place: int = 0) -> None:
        self.state.document.commit()
        if opened not in self.lessons:
            self.lessons.append(opened)
        self.current, self.place, self.shows_contents = opened, place, False
        self.state = opened.state(place)
        self._moved(True)

    def show_contents(self) -> None:
        self.state.document.commit()
        self.shows_contents = True
        self._moved(False)

    def start_afresh(self) -> None:
        """For the next class. The teacher's own lesson is work, and keeps its edits."""
        for opened in self.lessons:
            opened.attempts.clear()
            if opened is not self.draft:
                opened.start_afresh()
        self.current, self.place = self.lessons[0], 0
        self.state = self.current.state(0)
        self.show_contents()

    def open(self, lesson: Lesson) -> None:
        known = [each for each in self.lessons if lesson.name and each.lesson.name == lesson.name]
        self.go_to(known[0] if known else OpenLesson(lesson, self._make_state))

    def neighbour(self, way: int) -> tuple[OpenLesson[State], int] | None:
        """The next step (1) or the one before (−1). One lesson of the course leads to the next."""
        if 0 <= self.place + way < len(self.current.lesson.steps):
            return self.current, self.place + way
        at = self.lessons.index(self.current) + way
        if (
            self.current.lesson.name
            and 0 <= at < len(self.lessons)
            and self.lessons[at].lesson.name
        ):
            return self.lessons[at], 0 if way > 0 else len(self.lessons[at].lesson.steps) - 1
        return None

    def advance(self, way: int) -> None:
        if neighbour := self.neighbour(way):
            self.go_to(*neighbour)

    def set_draft(self, lesson: Lesson, place: int | None = None) -> None:
        """Goes to `place` if one is given, and otherwise stays with the step that is showing."""
        stays_on_contents = self.shows_contents and place is None
        if place is None and self.current is self.draft:
            ids = step_ids(lesson)
            stays = self.step.id in ids
            place = ids.index(self.step.id) if stays else min(self.place, len(ids) - 1)
        if self.draft:
            self.draft.rearrange(lesson)
            if not lesson.steps:
                self.lessons.remove(self.draft)
                self.draft = None
        elif lesson.steps:
            self.draft = OpenLesson(lesson, self._make_state)
            self.lessons.append(self.draft)
        if place is None:
            self._moved(False)
        else:
            self.go_to(self.draft or self.lessons[0], max(place, 0))
            if stays_on_contents or not self.draft:
                self.show_contents()

    def reword_draft(self, lesson: Lesson) -> None:
        """A change that leaves the steps' scenes and order alone."""
        if self.draft:
            self.draft.lesson = lesson
            self.draft.attempts.clear()
            self._moved(False)
