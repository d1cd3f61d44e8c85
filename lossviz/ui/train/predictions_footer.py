"""Under the predictions: the key to the points, the class of the next one, and the plot's axes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QComboBox, QWidget

from lossviz.analysis.landscape.framing import percentile_span
from lossviz.analysis.training.points import MOST_CLASSES, class_count, column_names
from lossviz.analysis.training.regions import plotted_columns
from lossviz.scene.pages import Training
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.point_looks import class_colours
from lossviz.ui.train.points_plot import SYMBOLS
from lossviz.ui.train.race_panel import RacePanel, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import (
    STRETCH,
    Legend,
    Line,
    Selector,
    button,
    button_text,
    column,
    label,
    row,
)
from lossviz.ui.widgets.grid import fitted

_IN_A_ROW = 5


class PredictionsFooter(RacePanel):
    needs_curtain = False
    padding = 0, 0, 0.15
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, look="")
        self._group = QButtonGroup(self)
        for index in range(MOST_CLASSES):
            choice = button(
                "", tr("A click on the plot adds a point of this class."), name=f"class{index}"
            )
            choice.setCheckable(True)
            choice.setMinimumWidth(1)
            self._group.addButton(choice, index)
        self._group.button(0).setChecked(True)
        self._key = Line("caption", "fit_key")
        self._axes, self._selectors = QWidget(), []
        line = row()
        for axis, title in enumerate((tr("x axis"), tr("y axis"))):
            selector = Selector(f"plotted{axis}", tr("The column along this axis."), title)
            selector.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            selector.chosen.connect(partial(self._choose, axis))
            self._selectors.append(selector)
            line.addWidget(label(title, "caption"))
            line.addWidget(selector, 1)
        self._axes.setLayout(line)
        first, second = self._group.buttons()[:_IN_A_ROW], self._group.buttons()[_IN_A_ROW:]
        self._rows = row(*first, (self._key, 1)), row(*second, STRETCH), line
        # On a slide it stands for the buttons.
        self._legend = Legend("fit_legend")
        self.setLayout(column(*self._rows[:2], self._axes, self._legend))
        self._shown = LastSeen[tuple[Training, int]]()

    @property
    def chosen_class(self) -> int:
        return self._group.checkedId()

    def trimmings(self) -> Sequence[QWidget]:
        return *self._group.buttons(), self._key, self._axes

    def restyle(self) -> None:
        self._shown.forget()
        self._key.is_optional = True
        for layout in self._rows:
            layout.setSpacing(self.theme.px(0.3))
        palette = self.theme.palette
        for choice, colour in zip(self._group.buttons(), class_colours(palette), strict=True):
            chosen = f"background: {palette.selection.name()}; border-color: {colour.name()}"
            choice.setStyleSheet(
                f"QToolButton {{ color: {colour.name()} }} QToolButton:checked {{ {chosen} }}"
            )

    def refresh(self) -> None:
        training = self.race.training
        if self.document.is_dragging or not self._shown.changes_to((training, self.width())):
            return
        classes, names, columns = (
            class_count(training),
            column_names(training),
            plotted_columns(training),
        )
        is_target_up = columns[1] == len(names) - 1
        labels, shown = Labels(classes, True, training.class_names), 0 if is_target_up else classes
        if self.chosen_class >= max(classes, 1):
            self._group.button(0).setChecked(True)
        room = max(
            self.width() // min(max(shown, 1), _IN_A_ROW) - self.theme.px(1.6), self.theme.px(1)
        )
        for index, (choice, symbol) in enumerate(
            zip(self._group.buttons(), SYMBOLS.values(), strict=True)
        ):
            name = f"{symbol} {labels.column(index)}"
            choice.setText(button_text(fitted(name, room, self.theme.metrics())))
            choice.setVisible(index < shown)
        self._key.say(" ".join(_key(training, is_target_up)))
        colours = class_colours(self.theme.palette)
        symbols = (f"{symbol} {labels.column(at)}" for at, symbol in enumerate(SYMBOLS.values()))
        key = [(each, self.theme.palette.muted) for each in _key(training, is_target_up)[:-1]]
        legend = [*zip(symbols, colours[:shown], strict=False), *key]
        self._legend.show_names(legend)
        self._legend.setVisible(self.is_plain and bool(legend))
        self._axes.setVisible(len(names) > (3 if classes else 2))
        for selector, count, chosen in zip(self._selectors, (-1, None), columns, strict=True):
            selector.offer(dict(enumerate(names[:count])))
            selector.show_choice(chosen)

    def _choose(self, axis: int, chosen: int) -> None:
        def change(training: Training) -> Training:
            own, other = plotted_columns(training)[:: -1 if axis else 1]
            if chosen == other:  # they change places, unless that would put the target across
                is_target = axis and own == training.points.shape[1] - 1
                other = int(not chosen) if is_target else own
            return replace(training, plotted=(other, chosen) if axis else (chosen, other))

        self.document.edit(tr("Choose an axis"), training_edit(change))


def _key(training: Training, is_target_up: bool) -> list[str]:
    said = []
    if not is_target_up and not class_count(training):
        low, high = map(brief, percentile_span(training.points.values[:, -1], 1))
        said.append(tr("Purple is {low}, orange {high}.", low=low, high=high))
    said += [tr("Hollow: validation.")] * bool(training.held_out)
    return [*said, tr("Ringed: high loss.")]
