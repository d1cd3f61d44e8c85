"""The Compare page: several losses on shared axes, or two models on shared targets."""

from dataclasses import replace

from PySide6.QtWidgets import QStackedWidget

from lossviz.analysis.compare.chart import charted_options
from lossviz.files.built_in.presets import chart_of
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.compare.loss_chart import ListedChart
from lossviz.ui.compare.models_panel import ModelsPanel
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, Segments, column, row


class ComparePage(Page):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._tabs = tabs = Segments("compare_tabs", tr("Choose what to compare."))
        tabs.chosen.connect(self._turn_to)
        self._views = QStackedWidget()
        self._views.addWidget(ListedChart(state, theme))
        self.setLayout(column(row(tabs, STRETCH), self._views))
        self._turn_to(0)

    def bring_up(self, panel: str) -> None:
        self._turn_to(int("model" in panel))

    def as_opened(self, scene: Scene) -> Scene:
        opened = scene.as_opened()
        if self._views.currentIndex():
            return scene.with_pages(models=opened.pages.models)
        shown = (charted_options(loss).values() for loss in chart_of(scene).losses)
        keys = {described.key for options in shown for described in options}
        options = {key: value for key, value in scene.options.items() if key not in keys}
        options |= {key: value for key, value in opened.options.items() if key in keys}
        return replace(scene, options=options).with_pages(chart=opened.pages.chart)

    def views(self) -> list[tuple[str, ...]]:
        return (
            [("models",), ("losses",)] if self._views.currentIndex() else [("losses",), ("models",)]
        )

    def _turn_to(self, index: int) -> None:
        if index == self._views.count():
            self._views.addWidget(models := ModelsPanel(self.state, self.theme))
            self.main_table = models.main_table
        self._views.setCurrentIndex(index)
        self._tabs.offer({0: tr("Losses"), 1: tr("Models")}, index)
