"""Shows a few named panels of one document, large."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QCursor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from lossviz.ui.compare.losses import ChartCard
from lossviz.ui.compare.models import ModelsPanel
from lossviz.ui.explore.curves import CurvesCard
from lossviz.ui.explore.landscape import LandscapeCard
from lossviz.ui.explore.setup import SetupBar, ValueBar
from lossviz.ui.explore.tables_panel import TablesPanel
from lossviz.ui.explore.working import ChainRuleView, StepsView
from lossviz.ui.explore.working_view import WorkingView
from lossviz.ui.state.document import Document
from lossviz.ui.state.panel import Panel
from lossviz.ui.style.theme import Magnified, Theme
from lossviz.ui.train.data import FitCard
from lossviz.ui.train.learning import LearningCard
from lossviz.ui.train.runs import RaceBar, Standings
from lossviz.ui.train.terrains import TerrainsCard
from lossviz.ui.widgets.controls import column, row, set_tone
from lossviz.ui.widgets.guard import guarded

Maker = Callable[[Document, Theme], Panel]


class _Framed(Panel):
    needs_curtain = False

    def __init__(self, make: Maker, document: Document, theme: Theme) -> None:
        super().__init__(document, theme, "card")
        self.setLayout(row(inner := make(document, theme)))
        if isinstance(inner, WorkingView):
            inner.magnifies = True
        self.setAccessibleName(inner.accessibleName())

    def restyle(self) -> None:
        self.pad(0.7, 0.45, 0)


_ABOVE: dict[str, Maker] = {
    "setup": SetupBar,
    "value": ValueBar,
    "standings": partial(_Framed, partial(Standings, names_runs=True)),
    "playback": RaceBar,
}
_BESIDE: dict[str, Maker] = {
    "landscape": LandscapeCard,
    "surface": partial(LandscapeCard, view="surface"),
    "triangle": partial(LandscapeCard, view="triangle"),
    "curves": CurvesCard,
    "bars": partial(CurvesCard, as_bars=True),
    "working": partial(_Framed, StepsView),
    "chain_rule": partial(_Framed, ChainRuleView),
    "losses": ChartCard,
    "models": ModelsPanel,
    "fit": partial(FitCard, names_runs=True),
    "learning": partial(LearningCard, with_gradient=False),
    "terrains": TerrainsCard,
}
# These three make one panel together.
_NUMBERS = ("tables", "gradient", "options")


class PanelHost(Panel):
    """A double click on a panel's edge or title makes it fill the host, and brings it back."""

    needs_curtain = False

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme)
        self._built: dict[str, Panel] = {}
        self._magnified = Magnified(theme, self)
        self._arranged_for: object = None
        self._shown: list[Panel] = []
        self.enlarged: Panel | None = None
        self._above, self._beside = column(), row()
        layout = column(self._above)
        layout.addLayout(self._beside, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_panels(self, names: Sequence[str], highlight: str = "") -> None:
        numbers = [name for name in _NUMBERS if name in names]
        keys = [name for name in names if name in _ABOVE] + ["+".join(numbers)] * bool(numbers)
        keys += [name for name in names if name in _BESIDE]
        for panel in self._shown:
            self._above.removeWidget(panel)
            self._beside.removeWidget(panel)
        self._shown, self.enlarged = [], None
        for key in dict.fromkeys(keys):
            if key in self._built:
                panel = self._built[key]
            elif make := _ABOVE.get(key) or _BESIDE.get(key):
                panel = make(self.document, self.theme)
            else:
                panel = TablesPanel(self.document, self._magnified, numbers)
            if key in _BESIDE:
                panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            (self._above if key in _ABOVE else self._beside).addWidget(panel, key in _BESIDE)
            if key in _ABOVE:
                panel.catch_up()
            set_tone(panel, "highlight" if highlight in key.split("+") else "")
            self._built[key] = panel
            self._shown.append(panel)
        self._arrange()

    def toggle_enlarged(self, target: QWidget | None = None) -> None:
        """By default the panel under the mouse, or else the last."""
        target = target or self.childAt(self.mapFromGlobal(QCursor.pos()))
        hit = (
            each for each in self._shown if target and (each is target or each.isAncestorOf(target))
        )
        self.enlarged = None if self.enlarged else next(hit, self._shown[-1])
        self._arrange()

    def restyle(self) -> None:
        self.pad(0, 0, 0.4)
        self._above.setSpacing(self.theme.px(0.4))
        self._beside.setSpacing(self.theme.px(0.4))

    def refresh(self) -> None:
        if self.document.gesture:
            return
        scene = self.document.scene
        shapes = [scene.tables[key].shape for key in scene.roles]
        if (state := (shapes, scene.loss, scene.activation, self.theme.em)) != self._arranged_for:
            self._arranged_for = state
            self._arrange()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_enlarged(self.childAt(event.position().toPoint()))

    def _arrange(self) -> None:
        wanted = [self.enlarged] if self.enlarged else self._shown
        for panel in self._built.values():
            if panel not in wanted:
                panel.hide()
        self._beside.setDirection(QBoxLayout.Direction.LeftToRight)
        for panel in wanted:
            if isinstance(panel, TablesPanel):
                self._place_numbers(panel, [each for each in wanted if each is not panel])
            panel.show()

    def _place_numbers(self, numbers: TablesPanel, others: list[Panel]) -> None:
        """Beside a plot, above the working, or alone; and as large as the room allows."""
        beside = [each for each in others if self._beside.indexOf(each) >= 0]
        above = sum(
            each.sizeHint().height() + self.theme.px(0.4) for each in others if each not in beside
        )
        width, height = self.width(), self.height() - above

        def room(is_across: bool, width_share: float, height_share: float) -> float:
            size = numbers.natural_size(is_across) * (self.theme.em / self._magnified.em)
            return 0.97 * min(
                width_share * width / size.width(), height_share * height / size.height()
            )

        is_across = room(True, 1, 1) >= 0.97 and all(isinstance(each, _Framed) for each in beside)
        if not beside:
            is_across = room(True, 1, 1) > room(False, 1, 1)
        shares = (1.0, 1.0) if not beside else (1.0, 0.36) if is_across else (0.36, 1.0)
        self._magnified.magnify(min(max(room(is_across, *shares), 1), 2))
        fills = is_across or not beside
        numbers.allow_width(width * fills, width if fills else round(0.58 * width), is_across)
        is_stacked = is_across and bool(beside)
        numbers.setMaximumHeight(numbers.natural_size(True).height() if is_stacked else 2**24 - 1)
        numbers.setMinimumHeight(numbers.maximumHeight() * is_stacked)
        if is_stacked:
            self._beside.setDirection(QBoxLayout.Direction.TopToBottom)
