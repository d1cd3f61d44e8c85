"""Choosing the language, for our own text and for Qt's."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication

from lossviz.text import language
from lossviz.text.message import Message
from lossviz.ui.storage.settings import settings

# In English whatever the language, since Chinese is what cannot be drawn.
NO_FONT = Message(
    "Chinese needs a CJK font, and none is installed. On Debian: apt install fonts-noto-cjk"
)
_PREFERRED = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC")


def chinese_fonts() -> list[str]:
    return QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)


def wanted_language() -> str:
    system = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
    chosen = str(settings().value("language", system))
    return chosen if chosen in language.LANGUAGES else system


def use_language(code: str) -> bool:
    """False, and nothing changes, if there is no font to draw it with."""
    is_chinese = code == "zh_CN"
    if is_chinese and not chinese_fonts():
        return False
    language.use(code)
    font = QApplication.font()
    # A real family, and not "Sans Serif", is what an exported SVG needs to name.
    families = [QFontInfo(font).family()]
    # Left to itself, Qt may fall back on Japanese forms of the characters.
    font.setFamilies(
        families + [name for name in _PREFERRED if is_chinese and name in chinese_fonts()]
    )
    QApplication.setFont(font)
    (QApplication.installTranslator if is_chinese else QApplication.removeTranslator)(_qt_chinese())
    return True


@cache
def _qt_chinese() -> QTranslator:
    translator = QTranslator(QApplication.instance())
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator
