"""The lesson draft on disk: an ordinary lesson file, and beside it the ids of its steps."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from lossviz.files.disk import Stamp, reading_from, stamp_of, writing_to
from lossviz.files.scenes.scene_file import decoded, encoded
from lossviz.lessons.draft import EMPTY, is_same, merged, step_ids
from lossviz.scene.lesson import Lesson, check_length
from lossviz.text.errors import InputError
from lossviz.text.message import Message


class DraftFile:
    """Its user must keep other processes out while it reads or merges."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ids_path = path.with_suffix(".ids")
        # The draft as it was last read or written here.
        self._lesson = EMPTY
        self._stamp: Stamp | None = None
        self._digest = ""

    @property
    def was_changed_elsewhere(self) -> bool:
        return stamp_of(self.path) != self._stamp

    def read(self) -> Lesson:
        with reading_from(self.path):
            stamp = stamp_of(self.path)
            data = self.path.read_bytes() if stamp else None
            digest = "" if data is None else _digest(data)
            if digest != self._digest:
                self._lesson = EMPTY if data is None else self._lesson_in(data, digest)
        self._stamp, self._digest = stamp, digest
        return self._lesson

    def merge(self, base: Lesson, mine: Lesson) -> Lesson:
        """Stores what changed from `base` to `mine`, and returns the draft as it now is."""
        theirs = self.read()
        lesson = merged(base, mine, theirs)
        if len(lesson.steps) > len(theirs.steps):
            check_length(len(lesson.steps))
        if not is_same(lesson, theirs):
            self._write(lesson)
        return lesson

    def _lesson_in(self, data: bytes, digest: str) -> Lesson:
        lesson = decoded(data)
        if not isinstance(lesson, Lesson):
            raise InputError(Message("it holds no lesson."))
        # A draft that has no ids gets the same ones in every window.
        ids = [f"{digest}-{place}" for place in range(len(lesson.steps))]
        with suppress(OSError, KeyError, msgspec.DecodeError):
            known = msgspec.json.decode(self._ids_path.read_bytes(), type=dict[str, list[str]])
            ids = known[digest]
        steps = (replace(step, id=key) for step, key in zip(lesson.steps, ids, strict=True))
        return replace(lesson, steps=tuple(steps))

    def _write(self, lesson: Lesson) -> None:
        digest = ""
        if lesson.steps:
            data = b"".join(encoded(lesson))
            digest = _digest(data)
            # The ids of both versions go first, so a crash in between leaves a matching pair.
            ids = {self._digest: step_ids(self._lesson), digest: step_ids(lesson)}
            for path, content in ((self._ids_path, msgspec.json.encode(ids)), (self.path, data)):
                with writing_to(path) as file:
                    file.write(content)
        else:
            self.path.unlink(missing_ok=True)
        self._lesson, self._stamp, self._digest = lesson, stamp_of(self.path), digest


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
