"""A picture for `lossviz.export`, drawn by a process of its own.

Qt chooses its platform once for a process, so drawing off screen here would leave the caller unable
to `show` anything later.
"""

import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import draw; draw()"
_REFUSED = 3


def export_apart(scene: Scene, path: Path) -> None:
    command, pipe = [sys.executable, "-c", _START, *map(str, sys.path)], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe) as process:
        assert process.stdin
        with suppress(BrokenPipeError):  # it has failed already, and says why
            # Without its cached parts, some of which are compared by identity.
            pickle.dump((replace(scene), path), process.stdin, pickle.HIGHEST_PROTOCOL)
        said = process.communicate()[1].decode(errors="replace").strip()
    if process.returncode == _REFUSED:
        raise InputError(Message("{cause}", cause=said.splitlines()[-1]))
    if process.returncode:
        raise RuntimeError(said)


def draw() -> None:
    scene, path = pickle.load(sys.stdin.buffer)
    from lossviz.ui.window.application import export_window

    try:
        export_window(scene, path, present=False, language=None)
    except InputError as error:
        sys.stderr.buffer.write(f"\n{error}".encode())
        sys.exit(_REFUSED)
