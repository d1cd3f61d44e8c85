"""One way to read a file: these predictions against those targets, with this loss."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lossviz.analysis.evaluation.switching import switch_loss
from lossviz.files.guess.block import Block, sample_rows
from lossviz.files.guess.classes import Coding
from lossviz.files.guess.hints import Hint
from lossviz.files.guess.row_names import name_column, names_in
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.activations import IDENTITY
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import LOG_PROBABILITY, PREDICTIONS, SIGN, TARGETS
from lossviz.losses.likelihood import IGNORE_INDEX
from lossviz.losses.numerics import Array, one_hot, quietly
from lossviz.losses.precision import joint_dtype
from lossviz.scene.layout import Layout
from lossviz.scene.names import with_row_names
from lossviz.scene.scene import Scene
from lossviz.scene.tensors import with_class_axis
from lossviz.text.errors import InputError
from lossviz.text.headers import class_names
from lossviz.text.message import Message


@dataclass(frozen=True, eq=False)
class Pairing:
    predictions: Block
    targets: Block
    loss: str
    coding: Coding = Coding({})
    # Why it must not be taken without asking.
    doubt: Message | None = None

    def doubted(self, cause: Message | None) -> "Pairing":
        return replace(self, doubt=self.doubt or cause)

    @property
    def is_named(self) -> bool:
        return self.predictions.hint.says_prediction and self.targets.hint is Hint.TARGET

    @property
    def remarks(self) -> list[Message]:
        percent = Message("The predictions are percentages, so they are divided by 100.")
        return [*filter(None, [self.coding.remark]), *[percent] * (self._scale != 1)]

    @cached_property
    @quietly
    def outputs(self) -> Array:
        """What a sample of the predictions says the targets are."""
        loss, sample = loss_named(self.loss), self.predictions.sample / self._scale
        if loss.roles[0].kind is LOG_PROBABILITY:
            return np.exp(sample)
        if loss.roles[1].kind is SIGN:
            return np.tanh(sample / 2)
        return (loss.built_in or IDENTITY).apply(sample)

    @cached_property
    def wanted(self) -> Array:
        """The targets of that sample, shaped like `outputs`."""
        values = self._target_values(sample_rows(self.predictions.sheet))
        count = self.predictions.width
        if values.shape[1] == 1 < count:
            return np.where(
                (values >= 0) & (values != self.coding.ignored), one_hot(values, count), np.nan
            )
        return values

    @cached_property
    @quietly
    def skill(self) -> float:
        """R²: 1 for perfect predictions, 0 for the best constant, and less for worse."""
        outputs, wanted = self._finite_rows
        if not len(wanted):
            return -np.inf
        spread = wanted.var(axis=0).mean() or 0.25  # one class alone is judged against a coin
        return float(np.nan_to_num(1 - ((outputs - wanted) ** 2).mean() / spread, nan=-np.inf))

    @cached_property
    @quietly
    def follows(self) -> bool:
        """Whether the predictions beat a constant, or at least move with the targets."""
        # Any number near the mean of a few targets beats a constant by a little.
        least = 2 / len(self.wanted) if self.loss == "mse" and len(self.wanted) > 4 else 0
        if not -1 < self.skill <= least:
            return self.skill > least
        outputs, wanted = (each - each.mean(axis=0) for each in self._finite_rows)
        correlation = (outputs * wanted).mean() / (outputs.std() * wanted.std())
        return bool(correlation * np.sqrt(wanted.size) > 2.5)

    def scene(self, loss: str | None = None) -> Scene:
        """With another `loss`, the targets are converted where it needs that."""
        predictions, targets = self.predictions.as_sheet(), self.targets.as_sheet()
        values = self._target_values(np.s_[:])
        texts = None if targets.texts is None else np.where(np.isnan(values), targets.texts, "")
        _, second, *others = loss_named(loss or self.loss).roles
        # The columns that the predictions are measured against may be a teacher's.
        key = TARGETS if others else second.key
        if self._scale != 1:
            predictions = replace(predictions, values=predictions.values / np.float64(self._scale))
        tables = {
            PREDICTIONS: predictions.as_table(),
            key: Sheet(values, texts).as_table(),
        }
        own = loss if loss and key != TARGETS else self.loss
        layout = predictions.layout or Layout()
        dtype = joint_dtype(predictions.dtype, targets.dtype)
        scene = Scene(own, tables, class_names=self._class_names(), layout=layout, dtype=dtype)
        scene = self._named(scene)
        if self.coding.ignored is not None:
            scene = scene.with_option(IGNORE_INDEX.key, self.coding.ignored)
        scene = switch_loss(scene, loss) if loss and loss != own else scene
        is_open = scene.has_columns(scene.second_key) and not layout.is_guessed
        if loss and is_open and (shape := scene.tensor_shape) and scene.loss_type.per_row:
            scene = with_class_axis(scene, len(shape) - 1 if scene.loss_type.takes_last_axis else 1)
        return scene.as_origin()

    @cached_property
    def name_column(self) -> Block | None:
        return name_column([self.predictions, self.targets])

    def _named(self, scene: Scene) -> Scene:
        index = self.predictions.sheet.index or self.targets.sheet.index
        names = names_in(self.name_column) if self.name_column else index
        with suppress(InputError):  # they are another sheet's, which has other rows
            return with_row_names(scene, np.array(names, object))
        return scene

    @property
    def _finite_rows(self) -> tuple[Array, Array]:
        kept = np.isfinite(self.outputs).all(axis=1) & np.isfinite(self.wanted).all(axis=1)
        return self.outputs[kept], self.wanted[kept]

    @property
    def _scale(self) -> float:
        takes_probabilities = loss_named(self.loss).roles[0].kind.domain == (0, 1)
        return 100 if takes_probabilities and self.predictions.is_in_percent else 1

    def _target_values(self, rows: slice) -> Array:
        values = self.targets.sheet.values[rows].take(self.targets.columns, axis=1)
        if self.coding.classes and (categories := self.targets.categories):
            classes = [self.coding.classes.get(name, np.nan) for name in categories.names]
            coded = np.array([*classes, np.nan])[categories.places[rows], None]
            return np.where(np.isnan(coded), values, coded)
        return values

    def _class_names(self) -> tuple[str, ...]:
        if self.coding.is_assumed and self.predictions.width > 1:
            return tuple(self.coding.classes)
        return class_names(self.predictions.headers)
