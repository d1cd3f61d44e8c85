"""Several losses on shared axes, value above and gradient below, with a probe."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from lossviz.analysis.compare.chart import AXES, ChartLine, line_subject, losses_along
from lossviz.analysis.landscape.framing import curve_span
from lossviz.files.built_in.presets import chart_of, chart_preset
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.numerics import Array
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief, typeset
from lossviz.ui.compare.chart_options import ChartOptions
from lossviz.ui.plots.lines_plot import LinesPlot, Series
from lossviz.ui.state.document import Edit
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import (
    Line,
    Segments,
    column,
    label,
    named,
    row,
    short_title,
    tip_text,
)

_NAME = Qt.ItemDataRole.UserRole


def _setting(**fields: Any) -> Edit:
    return lambda scene: scene.with_pages(chart=replace(chart_of(scene), **fields))


class ChartCard(Panel):
    # Each loss's value and gradient at the probe, by its name.
    probed = Signal(object)

    padding = 0.7, 0.45, 0.4

    def __init__(self, state: ViewState, theme: Theme, plots: Sequence[int] = (0, 1)) -> None:
        """Of the `plots`, 0 has the values and 1 the gradients."""
        super().__init__(state, theme, "card", title=tr("Losses"))
        self.shown_plots = plots
        self._axis = Segments("chart_axis", tr("What the losses are plotted against."))
        self._axis.chosen.connect(self._choose_axis)
        self._note = Line(name="chart_status")
        self._plots = [
            LinesPlot("chart_values", tr("Loss curve"), theme),
            LinesPlot("chart_slopes", tr("Gradient curve"), theme),
        ]
        document = self.document
        for plot in self._plots:
            plot.shows_readings = True
            plot.grabbed.connect(lambda: document.begin_gesture(tr("Move the probe")))
            plot.dragged.connect(lambda x, _: document.continue_gesture(_setting(probe=x)))
            plot.released.connect(document.end_gesture)
        heading = row(self._axis, (self._note, 1))
        self.setLayout(column(heading, *((plot, 1) for plot in self._plots)))
        for place, plot in enumerate(self._plots):
            plot.setVisible(place in plots)
        self._lines: dict[str, ChartLine] = {}
        self._problem: InputError | None = None
        self._drawn = LastSeen[tuple[str, tuple[str, ...], dict[str, object]]]()
        self._is_framed = False

    def trimmings(self) -> Sequence[QWidget]:
        return self._axis, self._note

    def restyle(self) -> None:
        self._drawn.forget()
        for plot in self._plots:
            plot.restyle()

    def refresh(self) -> None:
        chart, options = chart_of(self.document.scene), self.document.scene.shared_options
        self._axis.offer({name: axis.title for name, axis in AXES.items()}, chart.axis)
        if self._drawn.changes_to((chart.axis, chart.losses, options)):
            self._draw()
        # The axes hold still while an option is dragged.
        if not self._is_framed and not self.document.gesture:
            self._frame()
        readings = {name: line.read_off(chart.probe) for name, line in self._lines.items()}
        for place, plot in enumerate(self._plots):
            plot.show_probe(chart.probe, [reading[place] for reading in readings.values()])
        usual = tr("Probe at {x}. Drag it.", x=brief(chart.probe)), "prediction"
        self._note.say(
            *(self.state.notice or ((self._problem, "error") if self._problem else usual))
        )
        self.probed.emit(readings)

    def _draw(self) -> None:
        chart, axis = chart_of(self.document.scene), AXES[chart_of(self.document.scene).axis]
        options = self.document.scene.shared_options
        before, self._lines, self._problem = self._lines, {}, None
        for name in chart.losses[: len(self.theme.palette.series)]:
            try:
                line = before.get(name)
                if line is None or line.subject != line_subject(name, chart.axis, options):
                    line = ChartLine(name, chart.axis, options)
                self._lines[name] = line
            except InputError as error:
                self._problem = error
        across = str(axis.meaning)
        titles = [(across * (1 not in self.shown_plots), tr("loss")), (across, tr("gradient"))]
        names = self.state.named([short_title(line.title) for line in self._lines.values()])
        for plot, heights, title in zip(self._plots, self._heights(), titles, strict=True):
            plot.set_titles(*title)
            plot.show_lines(
                [
                    Series(np.stack([line.curves.xs, own], axis=1), colour, name)
                    for line, name, own, colour in zip(
                        self._lines.values(),
                        names,
                        heights,
                        self.theme.palette.series,
                        strict=False,
                    )
                ]
            )
        self._is_framed = False

    def _frame(self) -> None:
        for plot, heights in zip(self._plots, self._heights(), strict=True):
            plot.set_spans(AXES[chart_of(self.document.scene).axis].span, curve_span(heights, [0]))
        self._is_framed = True

    def _heights(self) -> tuple[list[Array], list[Array]]:
        curves = [line.curves for line in self._lines.values()]
        return [each.values for each in curves], [each.slopes for each in curves]

    def _choose_axis(self, axis: str) -> None:
        if axis != chart_of(self.document.scene).axis:
            self.document.edit(
                tr("Change the axis"), lambda scene: scene.with_pages(chart=chart_preset(axis))
            )


class ChartLegend(Panel):
    """Which losses are shown, what the probe reads for each, and their options."""

    needs_curtain = False
    padding = 0.7, 0.45, 0.2

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, "card")
        self._readings: dict[str, tuple[float, float]] = {}
        self._list = named(QTreeWidget(), "chart_losses", tr("Losses"))
        self._list.setRootIsDecorated(False)
        self._list.setHeaderLabels(["", tr("loss"), tr("gradient")])
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.header().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        self._list.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self._list.itemClicked.connect(self._toggle)
        QShortcut(
            Qt.Key.Key_Space,
            self._list,
            self._toggle_current,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        title = label(tr("Choose losses to compare"), "title")
        self.setLayout(column(title, (self._list, 1), (ChartOptions(state, theme), 1)))
        self._axis = LastSeen[str]()

    def show_readings(self, readings: dict[str, tuple[float, float]]) -> None:
        self._readings = readings
        self.mark_stale()

    def restyle(self) -> None:
        self.setFixedWidth(self.theme.px(30))
        for place in (1, 2):
            self._list.setColumnWidth(place, self.theme.px(5.4))

    def refresh(self) -> None:
        chart, palette = chart_of(self.document.scene), self.theme.palette
        if self._axis.changes_to(chart.axis):
            self._list.clear()
            for loss in losses_along(chart.axis):
                item = QTreeWidgetItem(self._list)
                item.setData(0, _NAME, loss.name)
                item.setToolTip(0, tip_text(loss.when_to_use))
                for place in (1, 2):
                    item.setTextAlignment(
                        place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    )
        readings = (
            {name: ["?", "?"] for name in chart.losses}
            if self.state.is_hidden
            else {name: list(map(typeset, pair)) for name, pair in self._readings.items()}
        )
        colours = dict(zip(readings, palette.series, strict=False))
        for item in self._list.findItems("", Qt.MatchFlag.MatchContains):
            name = item.data(0, _NAME)
            item.setText(0, f"{'●' if name in chart.losses else '○'} {LOSSES[name].title}")
            item.setForeground(0, colours.get(name, palette.muted))
            for place, text in enumerate(readings.get(name, ["", ""]), 1):
                item.setText(place, text)

    def _toggle_current(self) -> None:
        if item := self._list.currentItem():
            self._toggle(item)

    def _toggle(self, item: QTreeWidgetItem) -> None:
        losses, name = chart_of(self.document.scene).losses, item.data(0, _NAME)
        chosen = (
            tuple(each for each in losses if each != name) if name in losses else (*losses, name)
        )
        if len(chosen) > (most := len(self.theme.palette.series)):
            self.state.refuse(Message("At most {limit} losses can be told apart.", limit=most))
        else:
            self.document.edit(tr("Choose losses"), _setting(losses=chosen))


class ListedChart(Panel):
    """The chart, and beside it the list to choose its losses from."""

    needs_curtain = False
    padding = 0, 0, 0.45

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        chart, legend = ChartCard(state, theme), ChartLegend(state, theme)
        chart.probed.connect(legend.show_readings)
        self.setLayout(row(legend, (chart, 1)))
