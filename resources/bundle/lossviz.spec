# PyInstaller's recipe. build.py runs it, with the icon and the version as arguments.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

ROOT = Path(SPECPATH).parents[1]
ICON, VERSION = sys.argv[1:]
WITH_DATA = ("lossviz_resources", "ziamath", "ziafont", "latex2mathml")

analysis = Analysis(
    [str(ROOT / "lossviz" / "__main__.py")],
    pathex=[str(ROOT), str(ROOT / "resources")],
    datas=[file for package in WITH_DATA for file in collect_data_files(package)],
    hiddenimports=["lossviz_resources", "ziamath.fonts", "ziafont.fonts"],
    # Our libraries would bring these along if they are installed.
    excludes=[
        *("matplotlib", "tkinter", "IPython", "scipy", "PySide6.QtTest", "mypy"),
        *("setuptools", "pkg_resources"),  # the second cannot start without the first
    ],
)
modules = PYZ(analysis.pure)
# On Windows a program either opens no console or can print to one, so there is one of each.
consoles = {"lossviz": False} | ({"lossviz-console": True} if sys.platform == "win32" else {})
icon = None if sys.platform == "linux" else ICON
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="lossviz")
if sys.platform == "darwin":
    details = {"LSMinimumSystemVersion": "14.0", "NSHighResolutionCapable": True}
    BUNDLE(folder, name="lossviz.app", icon=ICON, version=VERSION, info_plist=details)
