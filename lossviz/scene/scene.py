"""Everything that the user has set, as one value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from lossviz.losses.activations import Activation, activation_named
from lossviz.losses.base import Loss
from lossviz.losses.catalogue import UNSHARED_KEYS, loss_named
from lossviz.losses.kinds import LOG_PROBABILITY, LOGIT, PREDICTIONS, Kind, Role
from lossviz.losses.options import TEMPERATURE, Number, Option, Text
from lossviz.losses.precision import FLOAT64
from lossviz.scene.corners import CornerLabels
from lossviz.scene.layout import Layout, Shape
from lossviz.scene.pages import PageSetups
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import Message

# Up to so many rows that were typed here go by their number alone, without Python's index.
_CLASSROOM_ROWS = 9


def usual_indexing(rows: int) -> Layout | None:
    return Layout() if rows > _CLASSROOM_ROWS else None


@dataclass(frozen=True)
class Scene:
    """Tables and options that the current loss does not use stay, for when another needs them.

    Tables are stored by role key and options by option key. An option is a plain value, a Table
    of weights, or the text that was typed if it could not be read.
    """

    loss: str
    tables: Mapping[str, Table]
    activation: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    class_names: tuple[str, ...] = ()
    # Chosen by the user or an example; otherwise the landscape picks its own.
    axes: tuple[Cell, ...] = ()
    pages: PageSetups = PageSetups()
    row_names: tuple[str, ...] = ()
    # For numbers that came from a program or a file.
    layout: Layout | None = None
    # The float type that they came in. They are computed in float64 all the same.
    dtype: str = FLOAT64
    # An example whose numbers nobody has touched may give way to another.
    is_untouched_example: bool = field(default=False, compare=False)
    # The shapes in which a caller gave the tables, until they are edited.
    given_shapes: tuple[Shape, ...] = field(default=(), compare=False)
    # What Reset returns to.
    origin: "Scene | None" = field(default=None, compare=False, repr=False)

    @property
    def loss_type(self) -> type[Loss]:
        return loss_named(self.loss)

    @property
    def activation_function(self) -> Activation:
        return activation_named(self.activation)

    @property
    def predictions(self) -> Table:
        return self.tables[PREDICTIONS]

    def configured_loss(self) -> Loss:
        """Raises `InputError` for an option that is wrong."""
        options = self.options.items()
        values = {k: np.asarray(v.values) if isinstance(v, Table) else v for k, v in options}
        layout, shape = self.layout or Layout(), self.predictions.shape
        loss = self.loss_type.configured(values, shape)
        return loss if layout.is_plain else loss.on_batch(layout.batch_size(shape))

    @cached_property
    def loss_or_default(self) -> Loss:
        """For describing the scene, which must go on while an option is wrong."""
        try:
            return self.configured_loss()
        except InputError:
            return self.loss_type()

    @cached_property
    def roles(self) -> dict[str, Role]:
        """The tables in use. The activation decides what the predictions are."""
        first, *others = self.loss_or_default.active_roles
        first = replace(first, kind=self.activation_function.takes(first.kind))
        return {role.key: role for role in (first, *others)}

    @property
    def second_key(self) -> str:
        """Of the table that the predictions are compared with: the targets, or other outputs."""
        return list(self.roles)[1]

    @cached_property
    def labels(self) -> Labels:
        are_classes = self.loss_type.picks_a_class or self.activation_function.per_row
        (rows, columns), names = self.predictions.shape, (self.class_names, self.row_names)
        layout = self.layout or usual_indexing(rows)
        if self.loss_type.takes_boxes():
            return CornerLabels(columns, False, *names, layout)
        return Labels(columns, are_classes, *names, layout)

    @property
    def tensor_shape(self) -> Shape | None:
        """Of the predictions, where they are a whole tensor that is not the table itself."""
        layout, shape = self.layout or Layout(), self.predictions.shape
        return None if layout.is_plain or not layout.is_whole(shape[0]) else layout.shape(shape)

    def kind(self, key: str) -> Kind:
        return self.roles[key].kind_of(self.tables[key].values)

    @property
    def predictions_noun(self) -> Message:
        """What heads them. No log-probability is above 0, whatever the loss takes them for."""
        kind = self.kind(PREDICTIONS)
        are_raw = kind is LOG_PROBABILITY and (self.predictions.values[:_CLASSROOM_ROWS] > 0).any()
        return Message("raw scores") if are_raw else kind.plural

    def place(self, key: str) -> int:
        """A table's position among the loss's arguments."""
        return list(self.roles).index(key)

    def described_options(self) -> dict[str, Option]:
        """By name: the temperature if the predictions are logits, and the loss's own options."""
        are_logits = self.roles[PREDICTIONS].kind is LOGIT
        return ({TEMPERATURE.key: TEMPERATURE} if are_logits else {}) | self.loss_type.options()

    def central_options(self) -> set[str]:
        """Those that are worth a control even at their defaults, since they shape the loss."""
        loss = self.loss_type
        shaping = (
            name
            for name, each in loss.options().items()
            if isinstance(each, Text) or (isinstance(each, Number) and each.slider)
            if self.default_option(name)
        )
        return {TEMPERATURE.key, next(shaping, ""), loss.pictured_option}

    def option(self, name: str) -> object:
        """The value of one of the `described_options`: as it was set, or else the default."""
        return self.options.get(self.loss_type.described(name).key, self.default_option(name))

    def default_option(self, name: str) -> object:
        is_added = name == TEMPERATURE.key and name not in self.loss_type.options()
        return 1.0 if is_added else getattr(self.loss_type, name)

    def checked_temperature(self) -> float:
        """1 where it does not apply. Raises `InputError` if it is wrong."""
        if TEMPERATURE.key not in self.described_options():
            return 1.0
        return cast(float, TEMPERATURE.checked(self.option(TEMPERATURE.key), ()))

    def outer_temperature(self) -> float:
        """What divides the predictions before the activation: 1 if the loss has its own."""
        return 1.0 if TEMPERATURE.key in self.loss_type.options() else self.checked_temperature()

    @cached_property
    def temperature(self) -> float:
        """For describing the scene, like `loss_or_default`."""
        try:
            return self.checked_temperature()
        except InputError:
            return cast(float, self.default_option(TEMPERATURE.key))

    def full_shape(self, key: str) -> tuple[int, int]:
        """A table's shape with the cells that it lacks, so that they can be marked and filled."""
        rows = max(self.tables[each].shape[0] for each in self.roles)
        if not self.has_columns(key):
            return rows, self.tables[key].shape[1]
        return rows, max(
            self.tables[each].shape[1] for each in self.roles if self.has_columns(each)
        )

    def has_columns(self, key: str) -> bool:
        """Whether a table has the columns of the predictions, and not one number a row."""
        return key not in self.roles or self.roles[key].has_columns(self.tables[key].values)

    def with_tables(self, tables: Mapping[str, Table]) -> "Scene":
        return replace(
            self, tables={**self.tables, **tables}, is_untouched_example=False, given_shapes=()
        )

    def with_option(self, key: str, value: object) -> "Scene":
        return replace(self, options={**self.options, key: value})

    def without_option(self, key: str) -> "Scene":
        return replace(self, options={k: v for k, v in self.options.items() if k != key})

    def with_pages(self, **changes: Any) -> "Scene":
        return replace(self, pages=replace(self.pages, **changes))

    @property
    def shared_options(self) -> dict[str, object]:
        """The options that the other pages follow: those that fit any table."""
        options = self.options.items()
        return {k: v for k, v in options if k not in UNSHARED_KEYS and not isinstance(v, Table)}

    def as_origin(self) -> "Scene":
        return replace(self, origin=replace(self, origin=None))

    def as_opened(self) -> "Scene":
        return replace(self.origin, origin=self.origin) if self.origin else self
