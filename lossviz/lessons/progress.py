"""How far a student has come in a lesson."""

import hashlib
from typing import NamedTuple

from lossviz.scene.lesson import Lesson


class Progress(NamedTuple):
    # The step that was last on screen.
    place: int = 0
    # The steps whose exercises were solved without their answers being shown.
    solved: frozenset[int] = frozenset()
    has_reached_the_end: bool = False

    def at(self, place: int, lesson: Lesson) -> "Progress":
        is_last = place == len(lesson.steps) - 1
        return self._replace(place=place, has_reached_the_end=self.has_reached_the_end or is_last)

    def is_done(self, lesson: Lesson) -> bool:
        return self.has_reached_the_end and self.solved >= exercise_places(lesson)

    def resumed(self, lesson: Lesson) -> int:
        """A lesson that was left at its end starts again."""
        return self.place if self.place < len(lesson.steps) - 1 else 0


def exercise_places(lesson: Lesson) -> frozenset[int]:
    return frozenset(place for place, step in enumerate(lesson.steps) if step.exercise)


def progress_key(lesson: Lesson) -> str:
    """A lesson from a file is known by its words, wherever the file is moved."""
    words = repr([lesson.title, *((step.headline, step.caption) for step in lesson.steps)])
    return lesson.name or hashlib.sha256(words.encode()).hexdigest()[:16]
