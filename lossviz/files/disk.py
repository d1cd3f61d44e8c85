"""Reading and writing files so that any failure is an `InputError` and loses nothing."""

import errno
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, TypeVar

from lossviz.text.errors import InputError
from lossviz.text.message import Message

T = TypeVar("T")
# Changes when a file is written or replaced.
Stamp = tuple[int, int, int]


class CancelledError(Exception):
    """Raised by a progress callback to stop the work."""


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class HeldWrites:
    """Files that `run` writes replace nothing until `commit`.

    The thread that hears Cancel is the one that commits, so the two cannot race.
    """

    def __init__(self) -> None:
        self.is_cancelled = False
        self.drafts: list[tuple[Path, Path, Stamp | None]] = []

    def run(self, work: Callable[[], T]) -> T:
        token = _holder.set(self)
        try:
            return work()
        finally:
            _holder.reset(token)

    def commit(self) -> None:
        for draft, path, stamp in self.drafts:
            if stamp_of(path) not in (stamp, None):
                cause = Message("another program changed it in the meantime")
                raise _not_written(path, cause)
            try:
                draft.replace(path)
            except OSError as error:
                raise _not_written(path, error.strerror or error) from error

    def clean_up(self) -> None:
        for draft, _, _ in self.drafts:
            with suppress(OSError):
                draft.unlink()


_holder: ContextVar[HeldWrites | None] = ContextVar("holder", default=None)


def stop_if_cancelled() -> None:
    if (holder := _holder.get()) and holder.is_cancelled:
        raise CancelledError


@contextmanager
def reading_from(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.message = Message("{place}: {cause}", place=path.name, cause=error.message)
        error.args = (error.message,)
        raise
    except (CancelledError, KeyboardInterrupt, SystemExit):
        raise
    except ImportError as error:
        message = Message("{name} needs a library that cannot be loaded here: {cause}.")
        raise InputError(message.filled(name=path.name, cause=error)) from error
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            Message("Could not read {path}: {cause}.", path=path, cause=cause)
        ) from error
    # Libraries raise all sorts for a damaged file, and a Rust panic is not even an Exception.
    except BaseException as error:
        cause = str(error)[:200] or type(error).__name__
        raise InputError(
            Message("{name} is damaged: {cause}.", name=path.name, cause=cause)
        ) from error


@contextmanager
def writing_to(path: Path) -> Iterator[BinaryIO]:
    """What is at `path` stays until the new file is whole."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    stamp, is_held = stamp_of(path), False
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        if holder := _holder.get():
            holder.drafts.append((draft, path, stamp))
            is_held = True
        else:
            draft.replace(path)
    except OSError as error:
        raise _not_written(path, error.strerror or error) from error
    finally:
        if not is_held:
            with suppress(OSError):
                draft.unlink()


def _not_written(path: Path, cause: object) -> InputError:
    return InputError(Message("Could not write {path}: {cause}.", path=path, cause=cause))
