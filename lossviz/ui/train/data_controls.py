"""Which points Train learns from: a preset and its sliders, or the user's own columns."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QSlider, QWidget

from lossviz.analysis.training.edits import with_recipe, with_target, with_target_kind
from lossviz.analysis.training.points import class_count, column_names
from lossviz.files.built_in.presets import training_presets
from lossviz.scene.pages import MOST_HELD_OUT, MOST_STEPS, Training
from lossviz.text.message import tr
from lossviz.ui.state.document import Document
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import RacePanel, setting, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Segments, Selector, column, label, named, row, toggle


class _Share(QWidget):
    """A slider from 0 to `most`, with its title and its value."""

    def __init__(
        self,
        document: Document,
        name: str,
        words: tuple[str, str],
        most: float,
        change: Callable[..., Training],
    ) -> None:
        super().__init__()
        title, tip = words
        self.setToolTip(tip)
        self.title, self.value = label(title, "caption"), label(look="caption")
        self._slider = slider = named(QSlider(Qt.Orientation.Horizontal), f"{name}_slider", title)
        slider.setRange(0, round(100 * most))
        slider.sliderPressed.connect(partial(document.begin_gesture, title))
        slider.sliderReleased.connect(document.end_gesture)
        slider.valueChanged.connect(
            lambda at: document.adjust(title, training_edit(partial(change, **{name: at / 100})))
        )
        self.setLayout(row(self.title, (slider, 1), self.value))

    def show_share(self, share: float) -> None:
        self.value.setText(f"{share:.0%}")
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(100 * share))


class DataControls(RacePanel):
    needs_curtain = False
    padding = 0.7, 0.35, 0.15
    table_toggled = Signal()

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Data"))
        tip = tr(
            "Replace the points and the runs with ready-made ones. "
            "To use your own, open a file or paste here."
        )
        self._presets = Selector("training_preset", tip, tr("Preset"))
        self._presets.setPlaceholderText(tr("Your own data"))
        self._presets.offer({name: each.title for name, each in training_presets().items()})
        self._presets.chosen.connect(self._load)
        tip = tr("Show the points as a table, to type or paste into.")
        self._table = toggle(tr("Table"), tip, lambda _: self.table_toggled.emit(), "show_points")
        share = partial(_Share, self.document)
        self._shares = {
            "noise": share(
                "noise",
                (tr("Noise"), tr("How far the points stray from their shape.")),
                1,
                with_recipe,
            ),
            "wrong_labels": share(
                "wrong_labels",
                (
                    tr("Wrong labels"),
                    tr("The share of the points with a wrong class, or an outlier as target."),
                ),
                0.5,
                with_recipe,
            ),
            "imbalance": share(
                "imbalance",
                (
                    tr("Imbalance"),
                    tr("The share of the other classes’ points that the first takes."),
                ),
                0.95,
                with_recipe,
            ),
        }
        words = tr("Validation"), tr("The share of the points that form the validation set.")
        self._held = share("held_out", words, MOST_HELD_OUT, replace)
        self._grid = QGridLayout()
        for place, each in enumerate((*self._shares.values(), self._held)):
            self._grid.addWidget(each, *divmod(place, 2))
            self._grid.setColumnStretch(place % 2, 1)
        self._own = self._own_controls()
        heading = row(label(tr("Data"), "title"), (self._presets, 1), self._table)
        self.setLayout(column(heading, self._own, self._grid))
        self._rows = [heading, self._own.layout(), self._grid]
        for selector in (self._presets, self._target):
            selector.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
        self._shown = LastSeen[Training]()
        self._names = LastSeen[tuple[str, ...]]()
        self._had_error = LastSeen[bool]()

    @property
    def shows_table(self) -> bool:
        return self._table.isChecked()

    def show_table(self) -> None:
        if not self.shows_table:
            self._table.click()

    def restyle(self) -> None:
        px, metrics = self.theme.px, self.theme.metrics(0.88)
        for layout in filter(None, self._rows):
            layout.setSpacing(px(0.5))
        self._grid.setVerticalSpacing(px(0.1))
        self._grid.setHorizontalSpacing(px(1.4))  # or a value reads as the next slider's
        shares = [*self._shares.values(), self._held]
        for side in (shares[::2], shares[1::2]):
            for each in side:
                each.title.setFixedWidth(
                    max(metrics.horizontalAdvance(s.title.text()) for s in side) + px(0.4)
                )
                each.value.setFixedWidth(metrics.horizontalAdvance("100%") + px(0.4))
                each.value.setIndent(px(0.3))
                each.value.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def refresh(self) -> None:
        # A cell at fault must be in view.
        has_error = self.race.data is None
        if self._had_error.changes_to(has_error) and has_error:
            self.show_table()
        if not self._shown.changes_to(training := self.race.training):
            return
        self._presets.show_choice(preset := _preset_behind(training))
        for name, control in self._shares.items():
            control.setVisible(training.recipe is not None)
            control.show_share(getattr(training.recipe, name, 0))
        self._held.show_share(training.held_out)
        for widget in (self._own, self._standardise):
            widget.setVisible(preset is None or (training.is_standardised and not training.recipe))
        if self._names.changes_to(names := column_names(training)):
            self._target.offer(dict(enumerate(names)))
        self._target.show_choice(len(names) - 1)
        self._kind.offer({True: tr("Classes"), False: tr("Numbers")}, bool(class_count(training)))
        self._standardise.setChecked(training.is_standardised)

    def _own_controls(self) -> QWidget:
        self._target = Selector(
            "training_target", tr("The column that the network predicts."), tr("Predict")
        )
        self._target.chosen.connect(
            lambda place: self._edit(tr("Choose the target"), partial(with_target, column=place))
        )
        self._kind = Segments("target_kind", tr("Whether the targets are classes or numbers."))
        self._kind.chosen.connect(
            lambda kind: self._edit(
                tr("Choose the target"), partial(with_target_kind, as_classes=kind)
            )
        )
        self._standardise = toggle(
            tr("Standardise"),
            tr(
                "Give each input and a numeric target mean 0 and standard deviation 1. The "
                "plots keep your units."
            ),
            lambda on: self.document.edit(tr("Standardise"), setting(is_standardised=on)),
            "standardise",
        )
        self._grid.addWidget(self._standardise, 1, 0, Qt.AlignmentFlag.AlignLeft)
        own = QWidget()
        own.setLayout(row(label(tr("Predict"), "caption"), (self._target, 1), self._kind))
        return own

    def _edit(self, title: str, change: Callable[[Training], Training]) -> None:
        self._shown.forget()
        self.document.edit(title, training_edit(change), afresh=True)
        self.mark_stale()

    def _load(self, name: str) -> None:
        self.race.select_run(0)
        self.race.select_point(None)
        self.race.go_to(MOST_STEPS)
        self._edit(tr("Open an example"), lambda _: training_presets()[name].training)


def _preset_behind(training: Training) -> str | None:
    """The most alike of those that have these points, or their shape."""
    likeness = {
        name: (
            own.points == training.points,
            own.runs == training.runs,
            own.steps == training.steps,
        )
        for name, (_, _, own) in training_presets().items()
        if own.points == training.points
        or (own.recipe and training.recipe and own.recipe.shape == training.recipe.shape)
    }
    return max(likeness, key=likeness.__getitem__, default=None)
