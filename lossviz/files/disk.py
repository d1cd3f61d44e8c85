"""Reading and writing files so that any failure is an `InputError` and loses nothing."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lossviz.text.errors import InputError
from lossviz.text.message import Message


class CancelledError(Exception):
    """Raised by a progress callback to stop the work."""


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
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            Message("Could not write {path}: {cause}.", path=path, cause=cause)
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
