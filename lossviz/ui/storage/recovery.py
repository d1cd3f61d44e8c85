"""Keeps unsaved work on disk, one locked file for each piece, until it is saved or given up."""

import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from lossviz.scene.scene import Scene
from lossviz.ui.storage.settings import data_folder

# One thread, so that locking, writing and deleting happen in the order they were asked for.
_writer = ThreadPoolExecutor(1, "lossviz-recovery")


class Recovery:
    """The lock tells the copy of a running window from one that a crash left behind."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "unsaved" / f"{uuid.uuid4().hex}.npz"
        # When it was last written.
        self.time = 0.0
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)
        self._writing: Future[None] = Future()
        # Holds the scene until it is on disk, so that a full disk does not lose it.
        self._unwritten: list[Scene] = []

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, scene: Scene, failed: Callable[[str], object]) -> None:
        from lossviz.files.scenes.recovery_file import write_recovery

        def keep(unwritten: list[Scene]) -> None:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.claim()
                write_recovery(unwritten[0], self.path)
                unwritten.clear()
            except Exception as error:
                failed(str(error))

        # On a slow disk, copies must not queue up behind each other.
        self._writing.cancel()
        self.time, self._unwritten = time.time(), [scene]
        self._writing = _writer.submit(keep, self._unwritten)

    def read(self, shapes_only: bool = False) -> Scene:
        from lossviz.files.scenes.recovery_file import read_recovery

        for scene in self._unwritten.copy():
            return scene
        return read_recovery(self.path, shapes_only)

    def discard(self) -> None:
        def remove() -> None:
            if self._lock.isLocked():
                self.path.unlink(missing_ok=True)
                # A lock is an open file, of which a process may have only a few hundred.
                self._lock.unlock()

        self._unwritten = []
        _writer.submit(remove)

    def release(self) -> None:
        """Whatever is on disk now will be offered at the next start."""
        wait_for_copies()
        self._lock.unlock()


def wait_for_copies() -> None:
    _writer.submit(int).result()


def abandoned() -> list[Recovery]:
    """Claims the copies that no running window holds, the newest first."""
    found = []
    for each in map(Recovery, (data_folder() / "unsaved").glob("*.npz")):
        with suppress(FileNotFoundError):
            if each.claim():
                each.time = each.path.stat().st_mtime
                found.append(each)
    return sorted(found, key=lambda each: -each.time)
