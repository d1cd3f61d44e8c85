"""Asks how many rows and classes to start with."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QSpinBox, QWidget

from lossviz.analysis.evaluation.new_scene import new_scene
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import paragraph, push_button
from lossviz.ui.widgets.controls import STRETCH, named, row, set_tone

# Above the limit, so that too large a size is refused in words and not cut short as it is typed.
_MOST_TYPED = 999_999_999


class NewTablesDialog(QDialog):
    made = Signal(object)

    def __init__(self, window: QWidget, scene: Scene) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("New tables"))
        self._scene = scene
        rows, columns = scene.predictions.shape
        are_classes = scene.labels.are_classes
        self._rows = _count_field("new_rows", 1, rows)
        self._columns = _count_field("new_columns", 2 if are_classes else 1, columns)
        self._note = paragraph(tr("New tables for {loss}.", loss=scene.loss_type.title), "new_note")
        form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetMinimumSize)
        form.addRow(self._note)
        form.addRow(tr("Number of rows"), self._rows)
        form.addRow(
            tr("Number of classes") if are_classes else tr("Number of columns"), self._columns
        )
        create = push_button(tr("Create"), self._create, is_default=True)
        form.addRow(row(STRETCH, push_button(tr("Cancel"), self.reject), create))
        self._rows.selectAll()

    def _create(self) -> None:
        try:
            scene = new_scene(self._scene, self._rows.value(), self._columns.value())
        except InputError as error:
            self._note.setText(str(error))
            set_tone(self._note, "error")
            self.adjustSize()
        else:
            self.accept()
            self.made.emit(scene)


def _count_field(name: str, least: int, value: int) -> QSpinBox:
    field = named(QSpinBox(minimum=least, maximum=_MOST_TYPED, value=value), name)
    field.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return field
