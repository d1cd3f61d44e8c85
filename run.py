"""Set lossviz up in its own environment, then open, test, time or bundle it.

python3 run.py [OPTIONS]          open the window
python3 run.py test [OPTIONS]     lint, type-check and run the tests; needs no display
python3 run.py benchmark [CASES]  time the window beside matplotlib; needs Xvfb
python3 run.py bundle             build dist/lossviz, a folder that runs without Python

On Windows, type py in place of python3.
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / "python"

# The libraries that Qt's wheels expect of Linux, and the Debian package of each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    **{
        f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}"
        for version, names in {
            0: "cursor image randr render render-util shape shm xfixes",
            1: "keysyms sync util xkb",
            4: "icccm",
        }.items()
        for name in names.split()
    },
}


def run(*command: object) -> None:
    if code := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(code)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def has_chinese_font() -> bool:
    return bool(shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh-cn"]))


def install_system_packages(task: str) -> None:
    missing = {name: package for name, package in LIBRARIES.items() if not loads(name)}
    if not find_spec("ensurepip"):
        missing["Python's venv module"] = "python3-venv"
    if task == "test" and not has_chinese_font():
        missing |= {"fc-list": "fontconfig", "a Chinese font": "fonts-noto-cjk"}
    if task == "benchmark" and not shutil.which("xvfb-run"):
        missing |= {"xvfb-run": "xvfb", "xauth": "xauth"}
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(
            f"Install these with your package manager, then run this again: {', '.join(missing)}"
        )
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo:
        command = " ".join(["sudo apt-get install", *missing.values()])
        print(f"lossviz needs some system packages:\n  {command}")
        if not sys.stdin.isatty() or input("Run that now? [y/N] ").strip().lower() not in (
            "y",
            "yes",
        ):
            sys.exit("Install them, then run this again.")
    # One unreachable source fails the update, though the others may have all that is needed.
    subprocess.call([*sudo, "apt-get", "update", "-qq"])
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    run(*apt, "install", "-y", "-qq", "--no-install-recommends", *missing.values())


def point_at_the_checkout() -> None:
    """By relative paths: Python 3.11 reads this file in the locale's encoding, not in UTF-8."""
    for file in VENV.glob("[Ll]ib/**/site-packages/*lossviz*.pth"):
        folders = (os.path.relpath(each, file.parent) for each in (ROOT, ROOT / "resources"))
        file.write_text("\n".join(folders), "ascii")


def install_project(task: str) -> None:
    """Only what is missing, so that a window which is open keeps its files."""
    import tomllib  # only now that Python is known to be new enough

    text = (ROOT / "pyproject.toml").read_bytes()
    wanted, pip = (
        hashlib.sha256(text + bytes(ROOT)).hexdigest(),
        [PYTHON, "-m", "pip", "install", "-q"],
    )
    extras = tomllib.loads(text.decode())["project"]["optional-dependencies"]
    for part in dict.fromkeys(["window", task or "window"]):
        stamp = VENV / f"installed-{part}"
        if stamp.exists() and stamp.read_text() == wanted:
            continue
        print(f"Setting up .venv for the {part}; this takes a minute the first time.", flush=True)
        if part == "window":
            point_at_the_checkout()  # or an earlier install's Python could not start
            run(sys.executable, "-m", "venv", VENV)
            run(*pip, "-e", ".")
            point_at_the_checkout()
        else:
            run(*pip, *extras[part])
        stamp.write_text(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("lossviz needs Python 3.11 or later.")
    arguments = sys.argv[1:]
    task = arguments.pop(0) if arguments[:1] in (["test"], ["benchmark"], ["bundle"]) else ""
    if sys.platform == "linux":
        install_system_packages(task)
    install_project(task)
    if task == "test":
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy")
        run(BIN / "lint-imports")
        run(PYTHON, "-m", "pytest", *arguments)
    elif task == "benchmark":
        screen = (
            ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"] if sys.platform == "linux" else []
        )
        run(*screen, PYTHON, "-m", "tests.benchmarks", *arguments)
    elif task == "bundle":
        run(PYTHON, ROOT / "resources" / "bundle" / "build.py")
    else:
        sys.exit(subprocess.call([str(PYTHON), "-m", "lossviz", *arguments]))


if __name__ == "__main__":
    main()
