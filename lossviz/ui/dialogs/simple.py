"""Questions, messages and the choice of a file, and the parts that dialogs share."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QMessageBox, QPushButton, QWidget

from lossviz.text.message import tr
from lossviz.ui.widgets.controls import label


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def push_button(title: str, *slots: Callable[[], object], is_default: bool = False) -> QPushButton:
    made = QPushButton(title, autoDefault=is_default, default=is_default)
    for slot in slots:
        made.clicked.connect(slot)
    return made


def paragraph(text: str = "", name: str = "", look: str = "") -> QLabel:
    made = label(text, look, name=name)
    made.setWordWrap(True)
    return made


def ask(
    parent: QWidget, text: str, answers: Mapping[str, Callable[[], object]], way_out: str
) -> None:
    """The first answer is the default; `way_out` and Esc do nothing."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "lossviz", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {
        box.addButton(title, QMessageBox.ButtonRole.AcceptRole): run
        for title, run in answers.items()
    }
    box.setEscapeButton(box.addButton(way_out, QMessageBox.ButtonRole.RejectRole))
    if buttons:
        box.setDefaultButton(next(iter(buttons)))
    box.finished.connect(
        lambda: next((run() for b, run in buttons.items() if b is box.clickedButton()), None)
    )
    present(box)


def tell(parent: QWidget, text: object) -> None:
    ask(parent, str(text), {}, tr("OK"))


def choose_file(
    parent: QWidget,
    title: str,
    filters: list[str],
    chosen: Callable[[Path], object],
    save_as: Path | None = None,
) -> None:
    """With `save_as`, a name to save under, which gets the suffix of the chosen filter."""
    dialog = QFileDialog(parent, title)
    dialog.setNameFilters(filters)
    if save_as is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(save_as.suffix)
        dialog.selectFile(str(save_as))
        dialog.filterSelected.connect(
            lambda text: dialog.setDefaultSuffix(text.rpartition(".")[2].rstrip(")"))
        )
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    present(dialog)
