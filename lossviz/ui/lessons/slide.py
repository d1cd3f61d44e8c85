"""One step on the whole screen: its words, its picture, and what stands beside that."""

from collections.abc import Iterator
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lossviz.lessons.exercises import Attempt
from lossviz.lessons.templates import filled
from lossviz.scene.lesson import Step, View
from lossviz.ui.lessons.capture import restore_viewpoints
from lossviz.ui.lessons.exercise_box import ExerciseBox
from lossviz.ui.lessons.panel_host import PanelHost
from lossviz.ui.lessons.panel_registry import PANELS
from lossviz.ui.lessons.prose import Prose
from lossviz.ui.lessons.readings import Readings
from lossviz.ui.lessons.step_facts import facts_of
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.style_sheet import style_sheet
from lossviz.ui.style.theme import Magnified, Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, column, row
from lossviz.ui.widgets.guard import guarded

# A slide is so many of its large ems across and down, if the window's own are not larger.
_ACROSS, _DOWN = 54, 29
# The ems that a whole page's panels need, and the fewest pixels that one may have.
_PAGE, _LEAST_EM = (88, 47), 11
# The share of the width that is beside the picture.
_BESIDE, _BESIDE_FOR_AN_EXERCISE = 0.17, 0.29
_Contents = tuple[ViewState, tuple[tuple[str, str], ...], tuple[str, ...], object, int, bool]


class Slide(Panel):
    needs_curtain = False
    # An exercise was solved (True), or its answer was shown.
    settled = Signal(bool)

    def __init__(self, state: ViewState, theme: Theme, is_live: bool = True) -> None:
        """One that is not live is for a file, and has nothing to press."""
        super().__init__(state, theme)
        self._is_live, self._step, self._summary_text = is_live, Step("", ()), ""
        self._large, self._for_panels = Magnified(theme, self), Magnified(theme, self)
        self._headline = Prose(self._large, "headline", 1.45, 1, is_bold=True)
        self._caption = Prose(self._large, "caption", 1.1, 2)
        self._summary = Prose(self._large, "summary", 1.1, 1, is_bold=True)
        self._summary.keep_room(1)
        self.stage, self._side = QWidget(), QWidget()
        self._stage_row, self._side_column = row(), column()
        self.stage.setLayout(self._stage_row)
        self._side_stack = column(STRETCH, self._side_column, STRETCH)
        self._side.setLayout(self._side_stack)
        self._side.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        # Panels that have their controls need the width, so their exercise goes under the caption.
        self._strip, self._strip_row = QWidget(), row()
        self._strip.setLayout(self._strip_row)
        self._body = row((self.stage, 1), self._side)
        self.setLayout(
            column(self._headline, self._caption, self._strip, (self._body, 1), self._summary)
        )
        self.host: PanelHost | None = None
        self.exercise: ExerciseBox | None = None
        self._readings: Readings | None = None
        self._hosted = LastSeen[tuple[ViewState, tuple[bool, ...], tuple[str, ...], View]]()
        self._beside = LastSeen[_Contents]()
        self._sheets: dict[QWidget, str] = {}
        self._prepared: tuple[PanelHost, Step] | None = None
        self._unrestored: View | None = None
        state.race.changed.connect(self.mark_stale)

    def show_step(self, state: ViewState, step: Step, attempt: Attempt, summary: str = "") -> None:
        if state is not self.state:
            with suppress(RuntimeError):  # a discarded state has let go already
                self.state.race.changed.disconnect(self.mark_stale)
            self.follow(state)
            state.race.changed.connect(self.mark_stale)
        self._step, self._summary_text = step, summary
        self._host_panels()
        contents = (
            state,
            step.readings,
            step.sliders,
            step.exercise,
            id(attempt),
            self._has_side_exercise,
        )
        if self._beside.changes_to(contents):
            self._fill_side(attempt)
        self._headline.setVisible(bool(step.headline))
        self._caption.setVisible(bool(step.caption))
        self._summary.setVisible(bool(summary))
        self._fit()
        self._restore()
        self.mark_stale()

    def prepare(self, state: ViewState, step: Step) -> Iterator[None]:
        """Builds a later step's panels unseen, a piece at a time, where they look like these."""
        self._take_prepared(keeps=False)
        if self._has_large_panels and _has_large_panels(step):
            host = PanelHost(state, self.theme, self._for_panels)
            host.setParent(self.stage)
            host.hide()
            self._prepared = host, step
            yield from host.prepare(step.panels, self.stage.size())

    def restyle(self) -> None:
        self._fit()

    def refresh(self) -> None:
        state, step, gesture = self.state, self._step, self.document.gesture
        if gesture and gesture.is_arrival:  # the words are about where it is going
            return
        facts = facts_of(state, step, follows_race=step.view.race_step is not None)
        if self.exercise:
            self.exercise.show_facts(facts_of(state, step))
        if self._readings:
            self._readings.show_facts(facts_of(state, step, follows_race=True))
        self._headline.say(filled(step.headline, facts, state.is_hidden))
        self._caption.say(filled(step.caption, facts, state.is_hidden))
        is_open = self.exercise and not self.exercise.attempt.is_settled
        self._summary.say("" if is_open else self._summary_text, "prediction")

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._restore()

    @property
    def _has_large_panels(self) -> bool:
        return _has_large_panels(self._step)

    @property
    def _has_side_exercise(self) -> bool:
        return bool(self._step.exercise) and self._step.is_plain and not self._is_dense

    @property
    def _is_dense(self) -> bool:
        """Then the type shrinks, to what the page had from which the step was taken."""
        kinds = [PANELS[name] for name in self._step.panels if not PANELS[name].is_bar]
        return len({kind.make for kind in kinds}) > 2

    def _host_panels(self) -> None:
        step = self._step
        subject = (
            self.state,
            (step.is_plain, self._has_large_panels, self._is_dense),
            step.names,
            step.view,
        )
        if self._hosted.changes_to(subject) or self.host is None:
            if self.host:
                self.host.hide()
                self.host.deleteLater()
            self._fit()
            own = self._for_panels if self._is_dense else self.theme
            self.host = self._take_prepared() or PanelHost(
                self.state, own, self._for_panels if step.is_plain else None
            )
            self._stage_row.addWidget(self.host)
            self._unrestored = step.view
        self.host.show_panels(step.panels, step.highlight)
        self.host.show()

    def _take_prepared(self, keeps: bool = True) -> PanelHost | None:
        """The panels that were built for the present step. Those for any other are dropped."""
        (host, step), self._prepared = self._prepared or (None, None), None
        if host and keeps and step is self._step and host.state is self.state:
            return host
        if host:
            host.deleteLater()
        return None

    def _fill_side(self, attempt: Attempt) -> None:
        for old in filter(None, (self._readings, self.exercise)):
            old.hide()
            old.deleteLater()
        state, step, self.exercise = self.state, self._step, None
        self._readings = Readings(state, self._large, step, self._is_live)
        self._side_column.addWidget(self._readings)
        if step.exercise:
            self.exercise = ExerciseBox(state, self._large, step, attempt, self._is_live)
            self.exercise.lay_out(is_across=not self._has_side_exercise)
            self.exercise.changed.connect(self.mark_stale)
            self.exercise.settled.connect(self._settle)
            (self._side_column if self._has_side_exercise else self._strip_row).addWidget(
                self.exercise
            )
        self._side.setVisible(bool(step.readings or step.sliders) or self._has_side_exercise)
        self._strip.setVisible(bool(step.exercise) and not self._has_side_exercise)

    def _settle(self, is_solved: bool) -> None:
        self.state.hide_results(False)
        self.settled.emit(is_solved)

    def _restore(self) -> None:
        if self._unrestored and self.host and self.isVisible():
            view, self._unrestored = self._unrestored, None
            restore_viewpoints(self.host, view)

    def _fit(self) -> None:
        window, theme = self.window(), self.theme
        em = min(window.width() / _ACROSS, window.height() / _DOWN * 0.95)
        factor = max(em / theme.em, 1)
        self._large.magnify(factor if self._step.is_plain else min(factor, 1.15))
        page_em = max(min(self.width() / _PAGE[0], self.height() / _PAGE[1]), _LEAST_EM)
        usual = min(page_em / theme.em, 1) if self._is_dense else 1
        self._for_panels.magnify(factor if self._has_large_panels else usual)
        px = self._large.px
        self.pad(0, 0, 0.2)
        self._body.setSpacing(px(0.8))
        self._side_column.setSpacing(px(0.5))
        # An exercise starts at the top, so that its choices hold still as words come and go below.
        self._side_stack.setStretch(0, not self._has_side_exercise)
        self._side_stack.setContentsMargins(0, px(0.8), 0, 0)
        share = _BESIDE_FOR_AN_EXERCISE if self._has_side_exercise else _BESIDE
        self._side.setFixedWidth(
            max(round(share * self.width()), px(11) * bool(self._step.sliders))
        )
        frameless = '[look="card"] { border-color: transparent }' * self._step.is_plain
        has_own_looks = self._step.is_plain or self._for_panels.em != theme.em
        sheets = {
            self.stage: style_sheet(self._for_panels) + frameless if has_own_looks else "",
            self._side: style_sheet(self._large),
            self._strip: style_sheet(self._large),
        }
        for widget, sheet in sheets.items():
            if sheet != self._sheets.get(widget, ""):
                self._sheets[widget] = sheet
                widget.setStyleSheet(sheet)


def _has_large_panels(step: Step) -> bool:
    kinds = [PANELS[name] for name in step.panels if not PANELS[name].is_bar]
    return step.is_plain and len(kinds) <= 2 and not any(kind.magnifies for kind in kinds)
