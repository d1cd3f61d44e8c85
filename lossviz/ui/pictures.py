"""Pictures of the window."""

from PySide6.QtGui import QImageWriter
from PySide6.QtWidgets import QWidget

from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.ui.refiner import Refiner


def save_picture(widget: QWidget, path: str) -> None:
    for refiner in widget.findChildren(Refiner):
        refiner.finish()
    writer = QImageWriter(path)
    if not writer.write(widget.grab().toImage()):
        raise InputError(
            Message("Could not write {path}: {cause}.", path=path, cause=writer.errorString())
        )
