"""Which file each opened scene belongs to. Undo can return to an earlier one, with its own."""

import weakref
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lossviz.files.disk import Stamp
from lossviz.scene.scene import Scene


class SavedFile(NamedTuple):
    scene: Scene
    # None for numbers that a caller passed in, which are still the caller's.
    path: Path | None
    stamp: Stamp | None


class SavedFiles:
    """Scenes with one origin share a file, which is forgotten once nothing holds that origin."""

    def __init__(self) -> None:
        self._by_origin: dict[int, SavedFile] = {}

    def note(self, scene: Scene, path: Path | None = None, stamp: Stamp | None = None) -> None:
        origin = scene.origin or scene
        weakref.finalize(origin, self._by_origin.pop, id(origin), None)
        self._by_origin[id(origin)] = SavedFile(replace(scene, origin=None), path, stamp)

    def of(self, scene: Scene) -> SavedFile | None:
        return self._by_origin.get(id(scene.origin or scene))

    def saved(self, scene: Scene) -> Scene | None:
        return file.scene if (file := self.of(scene)) else None

    def all_saved(self) -> list[Scene]:
        return [file.scene for file in self._by_origin.copy().values()]
