"""The line under the selectors: when to use the loss, unless something needs saying."""

from bisect import bisect_right
from collections.abc import Callable

from lossviz.analysis.advice.adviser import advise
from lossviz.analysis.advice.findings import Advice, Fix
from lossviz.analysis.advice.fixes import fix_for
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.switching import own_example
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.state.document import Edit
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, button, button_text, named, row, set_style, tip_text
from lossviz.ui.widgets.progressive_job import ProgressiveJob


class StatusLine(Panel):
    """One that `is_main` speaks of the document's own scene, and makes offers."""

    needs_curtain = False
    padding = 0, 0, 0.4

    def __init__(
        self,
        state: ViewState,
        theme: Theme,
        edit: Callable[[str, Edit], object],
        is_main: bool = False,
    ) -> None:
        super().__init__(state, theme)
        self._edit, self._is_main = edit, is_main
        self._line = Line(name="status")
        self._mend = button("", tr("Apply the likely fix. Undo takes it back."), self._apply_fix)
        self._next = button("", tr("Show the next piece of advice."), self._show_next, "link")
        self._example = button(
            tr("Use an example"),
            tr("Replace the tables with this loss’s own example. Undo brings yours back."),
            lambda: self.document.load(tr("Use an example"), own_example(self.document.scene)),
        )
        self._go = button(
            tr("Go to the next"), tr("Select the next row that has NaN."), self._go_to_next
        )
        self._offer = button("", "", lambda: state.offer and state.offer.accept())
        buttons = self._go, self._mend, self._next, self._example, self._offer
        names = "next_nan", "fix", "next_advice", "use_example", "offer"
        self.setLayout(row((self._line, 1), *map(named, buttons, names)))
        self._job = ProgressiveJob(self, self._take_advice)
        self._advised = LastSeen[tuple[Evaluation | None, bool]]()
        self._scene, self._error = self.document.scene, self.document.error
        self._advice: list[Advice] = []
        self._place = 0
        self._fix: Fix | None = None

    def restyle(self) -> None:
        self.setFixedHeight(self.theme.px(1.85))

    def show_scene(
        self, scene: Scene, evaluation: Evaluation | None, error: InputError | None
    ) -> None:
        self._scene, self._error = scene, error
        # Advice speaks of the results, and answers “what is wrong here?” for the class.
        evaluation = None if self.state.is_hidden else evaluation
        is_dragging = self.document.gesture is not None
        if not self._advised.changes_to((evaluation, is_dragging)):
            self._say()
        elif evaluation:
            self._place = 0
            self._job.start(advise(evaluation, is_dragging))
        else:
            self._job.stop()
            self._take_advice([])

    def _take_advice(self, advice: list[Advice]) -> None:
        self._advice = advice
        self._say()

    def _say(self) -> None:
        state, count = self.state, len(self._advice)
        self._fix = None
        if state.notice:
            self._line.say(*state.notice)
        elif self._error:
            self._line.say(self._error, "error")
            self._fix = fix_for(self._scene, self._error)
        elif self._advice:
            advice = self._advice[self._place % count]
            self._line.say(advice, "advice")
            self._fix = advice.fix
            self._next.setText(f"{self._place % count + 1}/{count} ›")
        else:
            self._line.say(self._scene.loss_type.when_to_use)
        self._mend.setText(button_text(self._fix.label) if self._fix else "")
        self._mend.setVisible(self._fix is not None)
        self._next.setVisible(count > 1 and not state.notice)
        has_gaps = self._error is not None and len(self._error.rows) > 0
        self._go.setVisible(has_gaps and self._is_main)
        self._example.setVisible(
            self._error is not None and self._is_main and not (has_gaps and self._fix)
        )
        offer = state.offer if self._is_main else None
        self._offer.setVisible(offer is not None)
        if offer:
            self._offer.setText(button_text(offer.text))
            self._offer.setToolTip(tip_text(offer.text))
            set_style(self._offer, "look", offer.look)

    def _show_next(self) -> None:
        self._place += 1
        self._say()

    def _go_to_next(self) -> None:
        if self._error and len(rows := self._error.rows):
            self.state.open_row(int(rows[bisect_right(rows, self.state.selected[0]) % len(rows)]))

    def _apply_fix(self) -> None:
        if self._fix:
            self._edit(str(self._fix.label), self._fix.edit)
