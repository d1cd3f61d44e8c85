"""Where one is in which lesson. Each step plays in a document of its own, which keeps its edits."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.evaluation.switching import switch_loss
from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.scene.lesson import Lesson, Step
from lossviz.scene.scene import Scene
from lossviz.ui.state.document import Document


class OpenLesson(QObject):
    def __init__(self, lesson: Lesson, owner: QObject) -> None:
        super().__init__(owner)
        self.lesson = lesson
        self._documents: dict[int, Document] = {}
        # For a step that changes the loss: the scene that it was made from.
        self._sources: dict[int, Scene] = {}

    def document(self, place: int) -> Document:
        step = self.lesson.steps[place]
        if step.scene:
            if place not in self._documents:
                names = tuple(map(self.lesson.shown, step.scene.class_names))
                scene = replace(step.scene, class_names=names)
                if models := scene.pages.models:
                    scene = scene.with_pages(
                        models=replace(
                            models, class_names=tuple(map(self.lesson.shown, models.class_names))
                        )
                    )
                self._documents[place] = Document(scene, self)
            return self._documents[place]
        before = self.document(place - 1)
        if not step.change:
            return before
        own = self._documents.get(place)
        # It follows edits of the step before, until it has edits of its own.
        if own is None or (self._sources[place] is not before.scene and not own.history.count()):
            if own:
                own.deleteLater()
            self._sources[place] = before.scene
            scene = switch_loss(before.scene, step.change.loss)
            scene = replace(scene, activation=step.change.activation, options=step.change.options)
            self._documents[place] = Document(scene, self)
        return self._documents[place]

    def rearrange(self, lesson: Lesson) -> None:
        """For steps that all have a scene. One that is live here keeps its document and history."""
        spare = {id(document.scene): document for document in self._documents.values()}
        self.lesson, self._documents = lesson, {}
        for place, step in enumerate(lesson.steps):
            if document := spare.pop(id(step.scene), None):
                self._documents[place] = document
        for document in spare.values():
            document.deleteLater()

    def as_it_stands(self) -> Lesson:
        """The lesson with every step's live scene, so that its steps can be put in any order."""
        shown = self.lesson.shown
        steps = [
            replace(
                step, caption=shown(step.caption), scene=self.document(place).scene, change=None
            )
            for place, step in enumerate(self.lesson.steps)
        ]
        return Lesson(shown(self.lesson.title), tuple(steps))


class Player(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lessons = [OpenLesson(lesson_named(name), self) for name in lesson_names()]
        self.current, self.place = self.lessons[0], 0
        self._enter()

    @property
    def step(self) -> Step:
        return self.current.lesson.steps[self.place]

    def go_to(self, played: OpenLesson, place: int = 0) -> None:
        self.document.commit()
        if played not in self.lessons:
            self.lessons.append(played)
        self.current, self.place = played, place
        self._enter()
        self.moved.emit()

    def open(self, lesson: Lesson) -> None:
        known = (each for each in self.lessons if lesson.name and each.lesson.name == lesson.name)
        self.go_to(next(known, None) or OpenLesson(lesson, self))

    def neighbour(self, way: int) -> tuple[OpenLesson, int] | None:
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

    def _enter(self) -> None:
        self.document = self.current.document(self.place)
        with self.document.batch():
            self.document.hide_results(self.step.hidden)
            if self.step.cell:
                self.document.select(self.step.cell)
