"""Keeps unsaved work on disk, one locked file for each piece, until it is saved or given up."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QLockFile

from lossviz.scene.scene import Scene
from lossviz.ui.settings import data_folder

# One thread, so that locking, writing and deleting happen in the order they were asked for.
_writer = ThreadPoolExecutor(1, "lossviz-recovery")


class Recovery:
    """The lock tells the copy of a running window from one that a crash left behind."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "unsaved" / f"{uuid.uuid4().hex}.npz"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, scene: Scene, failed: Callable[[str], object]) -> None:
        from lossviz.files.recovery_file import write_recovery

        def report(future: Future[None]) -> None:
            if error := future.exception():
                failed(str(error))

        def keep() -> None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.claim()
            write_recovery(scene, self.path)

        _writer.submit(keep).add_done_callback(report)

    def discard(self) -> None:
        def remove() -> None:
            if self._lock.isLocked():
                self.path.unlink(missing_ok=True)
                # A lock is an open file, of which a process may have only a few hundred.
                self._lock.unlock()

        _writer.submit(remove)

    def release(self) -> None:
        """Whatever is on disk now will be offered at the next start."""
        _writer.submit(int).result()
        self._lock.unlock()


def abandoned() -> list[Recovery]:
    """Claims the copies that no running window holds, the newest first."""
    found = [
        each for each in map(Recovery, (data_folder() / "unsaved").glob("*.npz")) if each.claim()
    ]
    return sorted(
        (each for each in found if each.path.exists()), key=lambda each: -each.path.stat().st_mtime
    )
