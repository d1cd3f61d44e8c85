"""The line under the selectors: when to use the loss, unless something needs saying."""

from collections.abc import Callable

from lossviz.analysis.advice.adviser import advise
from lossviz.analysis.advice.findings import Advice, Fix
from lossviz.analysis.advice.fixes import fix_for
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.switching import own_example
from lossviz.text.labels import AXIS_MARKS
from lossviz.text.message import tr
from lossviz.ui.state.document import Document
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.progressive_job import ProgressiveJob
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, button, button_text, row


def use_example(document: Document) -> None:
    document.load(tr("Use an example"), own_example(document.scene))


class StatusLine(Panel):
    needs_curtain = False

    def __init__(self, document: Document, theme: Theme, offers_example: bool = True) -> None:
        super().__init__(document, theme)
        self._offers_example = offers_example
        self._line = Line()
        self._line.setObjectName("status")
        self._mend = button("", tr("Apply the likely fix. Undo takes it back."), self._apply_fix)
        self._next = button("", tr("Show the next piece of advice."), self._show_next, "link")
        self._example = button(
            tr("Use an example"),
            tr("Replace the tables with this loss’s own example. Undo brings yours back."),
            lambda: use_example(document),
        )
        buttons = {"fix": self._mend, "next_advice": self._next, "use_example": self._example}
        for name, each in buttons.items():
            each.setObjectName(name)
        layout = self._layout = row(self._line, *buttons.values())
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._job = ProgressiveJob(self, self._take_advice)
        self._advised: Evaluation | None = None
        self._advice: list[Advice] = []
        self._place = 0
        self._fix: Fix | None = None

    def offer(self, text: str, accept: Callable[[], object], look: str) -> None:
        """A button that goes with the first edit, or once it is clicked."""
        offered = button(text, text, lambda: accept(), look)
        offered.setObjectName("offer")
        offered.clicked.connect(offered.hide)
        self.document.edited.connect(offered.hide)
        self._layout.addWidget(offered)

    def restyle(self) -> None:
        self.pad(0, 0, 0.4)
        self.setFixedHeight(self.theme.px(1.85))

    def refresh(self) -> None:
        # Advice speaks of the results, and answers “what is wrong here?” for the class.
        evaluation = None if self.document.is_hidden else self.document.evaluation
        if evaluation is None:
            self._job.stop()
            self._advised, self._advice = None, []
        elif evaluation is not self._advised:
            self._advised, self._place = evaluation, 0
            self._job.start(advise(evaluation))
            return
        self._say()

    def _take_advice(self, advice: list[Advice]) -> None:
        self._advice = advice
        self._say()

    def _say(self) -> None:
        document, count = self.document, len(self._advice)
        self._fix = None
        if document.picking is not None:
            mark = AXIS_MARKS[document.picking]
            self._line.say(tr("Click the cell to use as axis {mark}.", mark=mark), "prediction")
        elif document.notice:
            self._line.say(*document.notice)
        elif document.error:
            self._line.say(document.error, "error")
            self._fix = fix_for(document.scene, document.error)
        elif self._advice:
            advice = self._advice[self._place % count]
            self._line.say(advice, "advice")
            self._fix = advice.fix
            self._next.setText(f"{self._place % count + 1}/{count} ›")
        else:
            self._line.say(document.scene.loss_type.when_to_use)
        self._mend.setText(button_text(self._fix.label) if self._fix else "")
        self._mend.setVisible(self._fix is not None)
        self._next.setVisible(count > 1 and not document.notice)
        self._example.setVisible(document.error is not None and self._offers_example)

    def _show_next(self) -> None:
        self._place += 1
        self._say()

    def _apply_fix(self) -> None:
        if self._fix:
            self.document.edit(str(self._fix.label), self._fix.edit)
