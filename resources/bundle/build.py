"""Builds dist/lossviz: a folder that runs without Python, with its third-party licences."""

import ast
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from lossviz.text import VERSION

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "dist" / "lossviz"
HERE = Path(__file__).resolve().parent
NOTICES = "THIRD-PARTY-NOTICES.txt"
QT_NOTICE = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3,
which follows. Their libraries are separate files in this bundle,
which you may replace. Their source is at https://download.qt.io/official_releases/."""


def bundled_files(work: Path) -> set[Path]:
    """Where each file in the bundle came from, by PyInstaller's own record."""

    def strings(item: object) -> Iterator[str]:
        if isinstance(item, str):
            yield item
        elif isinstance(item, list | tuple):
            for part in item:
                yield from strings(part)

    records = [
        ast.literal_eval((work / "lossviz" / name).read_text("utf-8"))
        for name in ("PYZ-00.toc", "COLLECT-00.toc")
    ]
    return {Path(text) for text in strings(records) if Path(text).is_absolute()}


def package_notice(package: Distribution) -> str:
    about = package.metadata
    names = [
        name
        for name in package.files or ()
        if any(word in str(name).upper() for word in ("LICEN", "COPYING", "NOTICE"))
    ]
    texts = [
        Path(name.locate()).read_text("utf-8", "replace")
        for name in names
        if name.suffix not in (".py", ".pyc")
    ]
    licence = about.get_all("License-Expression") or about.get_all("License") or []
    return "\n\n".join([f"{about['Name']} {package.version}", *licence, *texts])


def system_notices(files: set[Path]) -> Iterator[str]:
    """The copyright file of each Debian package that gave a library."""
    if not shutil.which("dpkg"):
        return
    libraries = [f"*/{file.name}" for file in files if str(file).startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg", "-S", *libraries], capture_output=True, text=True).stdout
    for owner in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (notice := Path("/usr/share/doc", owner, "copyright")).exists():
            yield f"{owner}\n\n{notice.read_text('utf-8', 'replace')}"
    for name in ("LGPL-2.1", "GPL-2", "Apache-2.0"):
        yield Path("/usr/share/common-licenses", name).read_text("utf-8")


def notices(files: set[Path]) -> Iterator[str]:
    yield QT_NOTICE
    for name in ("LGPL-3", "GPL-3"):  # the first is written as additions to the second
        yield (HERE / "licences" / f"{name}.txt").read_text("utf-8")
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (licence := Path(folder, "LICENSE.txt")).exists():
            yield f"Python {platform.python_version()}\n\n{licence.read_text('utf-8')}"
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        if any(Path(name.locate()) in files for name in package.files or ()):
            yield package_notice(package)
    yield from system_notices(files)


def draw_icon(path: Path) -> None:
    """PyInstaller makes Windows' and macOS's own formats of it."""
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "lossviz_resources" / "icon.svg")).render(painter)
    image.save(str(path))


def try_out(work: Path) -> None:
    """A module that PyInstaller missed shows only when the program runs."""
    program = FOLDER / ("lossviz-console" if sys.platform == "win32" else "lossviz")
    command = [str(program), "--lesson", "1", "--export", str(work / "lesson.pdf")]
    subprocess.run(command, env=os.environ | {"LOSSVIZ_HOME": str(work)}, check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        draw_icon(icon := Path(work, "lossviz.png"))
        places = [f"--workpath={work}", f"--distpath={FOLDER.parent}"]
        recipe = [str(HERE / "lossviz.spec"), "--", str(icon), VERSION]
        PyInstaller.__main__.run(["--noconfirm", "--log-level=WARN", *places, *recipe])
        text = f"\n\n{'=' * 80}\n".join(notices(bundled_files(Path(work))))
        shutil.copy(icon, FOLDER)
        try_out(Path(work))
    (FOLDER / NOTICES).write_text(text, "utf-8")
    if sys.platform == "darwin":
        application = FOLDER.with_suffix(".app")
        shutil.copy(FOLDER / NOTICES, application / "Contents" / "Resources")
        # The added file broke the signature that PyInstaller gave it.
        subprocess.run(["codesign", "--force", "--sign", "-", application], check=True)
        print("Built dist/lossviz.app. Copy it to the other Mac's Applications folder.")
    else:
        print("Built dist/lossviz. Copy the whole folder, and start lossviz in it.")


if __name__ == "__main__":
    main()
