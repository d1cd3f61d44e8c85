"""The line under the selectors: when to use the loss, unless something needs saying."""

from lossviz.analysis.switching import own_example
from lossviz.text.message import tr
from lossviz.ui.controls import Line, button, row
from lossviz.ui.document import Document
from lossviz.ui.panel import Panel
from lossviz.ui.tables.models import AXIS_MARKS
from lossviz.ui.theme import Theme


class StatusLine(Panel):
    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme)
        self._line = Line()
        self._line.setObjectName("status")
        self._example = button(
            tr("Use an example"),
            tr("Replace the tables with this loss’s own example. Undo brings yours back."),
            self._use_example,
        )
        self._example.setObjectName("use_example")
        layout = row(self._line, self._example)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def restyle(self) -> None:
        self.pad(0, 0, 0.4)
        self.setFixedHeight(self.theme.px(1.75))

    def refresh(self) -> None:
        document = self.document
        self._example.setVisible(document.error is not None)
        if document.picking is not None:
            mark = AXIS_MARKS[document.picking]
            self._line.say(tr("Click the cell to use as axis {mark}.", mark=mark), "prediction")
        elif problem := document.refusal or document.error:
            self._line.say(problem, "error")
        else:
            self._line.say(document.scene.loss_type.when_to_use)

    def _use_example(self) -> None:
        self.document.load(tr("Use an example"), own_example(self.document.scene))
