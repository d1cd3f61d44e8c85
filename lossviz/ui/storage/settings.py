"""What is remembered between runs, and where."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QApplication

from lossviz.ui.style.theme import TEXT_SCALES, Theme

_MOST_RECENT = 8


def data_folder() -> Path:
    place = QStandardPaths.StandardLocation.GenericDataLocation
    return Path(
        os.environ.get("LOSSVIZ_HOME") or Path(QStandardPaths.writableLocation(place), "lossviz")
    )


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(line) for line in str(settings().value("recent", "", str)).splitlines()]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))


def remember_theme(theme: Theme) -> None:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme.dark = bool(settings().value("dark", system_is_dark, bool))
    scale = settings().value("text_scale", 1.0, float)
    theme.text_scale = next((each for each in TEXT_SCALES if each == scale), 1.0)
    saved = {"dark": theme.dark, "text_scale": theme.text_scale}

    def save() -> None:
        # Only what the user changed, so that an untouched theme goes on following the system.
        for name, value in saved.items():
            if getattr(theme, name) != value:
                saved[name] = getattr(theme, name)
                settings().setValue(name, saved[name])

    theme.changed.connect(save)
