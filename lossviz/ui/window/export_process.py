"""A picture for `lossviz.export`, drawn by a process of its own.

Qt chooses its platform once for a process, so drawing off screen here would leave the caller unable
to `show` anything later.
"""

import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import draw; draw()"
_REFUSED = 3


def export_apart(scene: Scene, path: Path) -> None:
    command = [sys.executable, "-c", _START, *map(str, sys.path)]
    # Not a pipe: a helper that the system starts beside Qt could keep that open for ever.
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors
        ) as process:
            assert process.stdin
            with suppress(OSError):  # it has failed already, and says why
                # Without its cached parts, some of which are compared by identity.
                pickle.dump((replace(scene), path), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.communicate()
        errors.seek(0)
        said = errors.read().decode(errors="replace").strip()
    if process.returncode == _REFUSED:
        raise InputError(Message("{cause}", cause=said.splitlines()[-1]))
    if process.returncode:
        raise RuntimeError(said)


def draw() -> None:
    scene, path = pickle.load(sys.stdin.buffer)
    from lossviz.ui.window.application import export_window, leave_at_once

    try:
        export_window(scene, path, present=False, language=None)
    except InputError as error:
        sys.stderr.buffer.write(f"\n{error}".encode())
        leave_at_once(_REFUSED)
    leave_at_once(0)
