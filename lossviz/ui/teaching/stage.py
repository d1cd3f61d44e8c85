"""Shows a few named panels of one document, large."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QCursor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lossviz.ui.compare.losses import ChartCard
from lossviz.ui.compare.models import ModelsPanel
from lossviz.ui.controls import column, row, set_tone
from lossviz.ui.document import Document
from lossviz.ui.panel import Panel
from lossviz.ui.panels.numbers import NumbersPanel
from lossviz.ui.panels.setup import SetupBar, ValueBar
from lossviz.ui.panels.working import ChainBoard, StepsBoard
from lossviz.ui.plots.curves import CurvesCard
from lossviz.ui.plots.landscape import LandscapeCard
from lossviz.ui.theme import Theme
from lossviz.ui.train.data import FitCard
from lossviz.ui.train.learning import LearningCard
from lossviz.ui.train.runs import RaceBar, Standings
from lossviz.ui.train.terrains import TerrainsCard

Maker = Callable[[Document, Theme], Panel]


class _Framed(Panel):
    def __init__(self, make: Maker, document: Document, theme: Theme) -> None:
        super().__init__(document, theme, "card")
        self.setLayout(row(inner := make(document, theme)))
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
    "working": partial(_Framed, StepsBoard),
    "chain_rule": partial(_Framed, ChainBoard),
    "losses": ChartCard,
    "models": ModelsPanel,
    "fit": FitCard,
    "learning": partial(LearningCard, with_gradient=False),
    "terrains": TerrainsCard,
}
# These three make one panel together.
_NUMBERS = ("tables", "gradient", "options")


class Stage(Panel):
    """A double click on a panel's edge or title makes it fill the stage, and brings it back."""

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme)
        self._built: dict[str, Panel] = {}
        self._shown: list[Panel] = []
        self.enlarged: Panel | None = None
        self._above, self._beside = column(), row()
        layout = column(self._above)
        layout.addLayout(self._beside, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_panels(self, names: Sequence[str], highlight: str = "") -> None:
        numbers = [name for name in _NUMBERS if name in names]
        keys = ["+".join(numbers)] * bool(numbers) + [
            name for name in names if name not in _NUMBERS
        ]
        for panel in self._shown:
            self._above.removeWidget(panel)
            self._beside.removeWidget(panel)
        self._shown, self.enlarged = [], None
        for key in dict.fromkeys(keys):
            if key not in self._built:
                make = _ABOVE.get(key) or _BESIDE.get(key) or partial(NumbersPanel, extras=numbers)
                self._built[key] = make(self.document, self.theme)
                if key in _BESIDE:
                    self._built[key].setSizePolicy(
                        QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored
                    )
            panel = self._built[key]
            (self._above if key in _ABOVE else self._beside).addWidget(panel, key in _BESIDE)
            set_tone(panel, "highlight" if highlight in key.split("+") else "")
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_enlarged(self.childAt(event.position().toPoint()))

    def _arrange(self) -> None:
        wanted = [self.enlarged] if self.enlarged else self._shown
        for panel in self._built.values():
            if panel not in wanted:
                panel.hide()
        for panel in wanted:
            panel.show()
            if isinstance(panel, NumbersPanel):
                is_alone = all(each is panel or self._beside.indexOf(each) < 0 for each in wanted)
                panel.allow_width(
                    self.width() if is_alone else round(0.58 * self.width()), fills=is_alone
                )
