"""The numerical part of a loss: all that evaluating, slicing and training need.

Tables are (rows, columns), and the first may carry leading batch axes. A term is per cell,
shaped like the predictions, or per row, with a last axis of length 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import Field, dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform

import numpy as np

from lossviz.losses.activations import Activation
from lossviz.losses.kinds import BOX, Role
from lossviz.losses.notes import SILENT, Divisor, Notes
from lossviz.losses.numerics import Array

Tables = Sequence[Array]


class Fold(NamedTuple):
    """A wide row as a narrow one, whose term differs by `offset` wherever the kept cells go."""

    activation: Activation
    loss: "Arithmetic"
    tables: Tables
    offset: float
    # A quicker way to the narrow row's term over a grid of two kept cells, where it has one.
    over_grid: Callable[[Array, Array], Array | None] = lambda x, y: None


@dataclass_transform(eq_default=False, kw_only_default=True, frozen_default=True)
@dataclass(frozen=True, eq=False)
class Arithmetic(ABC):
    """Its value is `finish` of the sums of its `terms`."""

    roles: ClassVar[tuple[Role, ...]]
    per_row: ClassVar[bool] = False
    # Whether the columns are classes that exclude each other.
    picks_a_class: ClassVar[bool] = False
    # Whether PyTorch takes three or more axes, and then has a row along the last and not axis 1.
    takes_many_axes: ClassVar[bool] = True
    takes_last_axis: ClassVar[bool] = False
    # An activation that the loss applies itself; see `slope_behind_built_in`.
    built_in: ClassVar[Activation | None] = None
    # How many times longer than usual a cell takes to compute.
    effort: ClassVar[int] = 1
    # Terms k times as large make the value k**degree times as large; None if no power does.
    degree: ClassVar[float | None] = None

    def __init_subclass__(cls) -> None:
        """A subclass that declares an `option` or another field is a frozen dataclass."""
        if any(isinstance(each, Field) for each in vars(cls).values()):
            dataclass(frozen=True, eq=False, kw_only=True)(cls)

    @abstractmethod
    def terms(self, tables: Tables, note: Notes) -> tuple[Array, ...]:
        """One array for each kind of term."""

    @abstractmethod
    def slopes(self, tables: Tables) -> tuple[Array, ...]:
        """The gradient of each kind of term with respect to the first table."""

    def other_slopes(self, tables: Tables, place: int) -> tuple[Array, ...]:
        """The same for a later table, which may then carry the batch axes too. Labels have none."""
        raise NotImplementedError

    @abstractmethod
    def divisor(self, tables: Tables) -> Divisor:
        """What the sums are divided by. It may not depend on the values in the first table."""

    @abstractmethod
    def finish(self, sums: Tables, divisor: float) -> Array: ...

    @abstractmethod
    def finish_slopes(self, sums: Tables, divisor: float) -> Sequence[Array | float]:
        """The derivative of `finish` with respect to each sum."""

    @classmethod
    def takes_boxes(cls) -> bool:
        return cls.roles[0].kind is BOX

    @property
    def by_column(self) -> bool:
        """Whether each column has its own sums. The value is then the sum of their `finish`."""
        return False

    @property
    def active_roles(self) -> tuple[Role, ...]:
        """`roles`, as the options make them."""
        return self.roles

    @property
    def keeps_terms(self) -> bool:
        """Whether the result is the terms themselves, with their sum standing in as the value."""
        return False

    def creases(self, tables: Tables) -> Array | None:
        """Quantities that change sign at each kink or jump, any number of them to a row."""
        return None

    def cell_creases(self, tables: Tables, column: int) -> Array | None:
        """Those `creases` that moving one column can cross: a few times C at most."""
        return self.creases(tables)

    def shifted_terms(self, tables: Tables, shift: int) -> tuple[Array, ...]:
        """`terms` × 2**shift, for sums that float64 cannot hold."""
        return tuple(np.ldexp(term, shift) for term in self.terms(tables, SILENT))

    def shifted_slopes(self, tables: Tables, shift: int, place: int) -> tuple[Array, ...]:
        """A table's slopes, scaled to go with `finish_slopes` of the shifted sums."""
        return self.other_slopes(tables, place) if place else self.slopes(tables)

    def check(self, tables: Tables) -> None:  # noqa: B027
        """Raise `InputError` for options that cannot go with these tables."""

    def spare_class(self) -> int | None:
        """A label that is accepted although no column has it."""
        return None

    def cell_targets(self, tables: Tables) -> Array:
        """What each prediction is measured against."""
        return np.broadcast_to(tables[1], tables[0].shape)

    def meaning(self, p: Array) -> Array:
        """What a prediction says the target is."""
        return self.built_in.apply(p) if self.built_in else p

    def entropy_shares(self, tables: Tables) -> Array | None:
        """If each term is −Σ share × ln p: the shares, along a new last axis."""
        return None

    def stable_pair(self, activation: Activation) -> tuple[Activation, "Arithmetic"]:
        """An equal pair of activation and loss that is safer to compute."""
        return activation, self

    def with_fixed_targets(self, tables: Tables) -> tuple["Arithmetic", Array]:
        """A loss and targets with the same terms, and with what needs no predictions done."""
        return self, tables[1]

    def fold(self, activation: Activation, tables: Tables, kept: list[int]) -> Fold | None:
        """One row, narrowed to the `kept` columns and a last one that stands for the rest."""
        return None

    def slope_behind_built_in(self, tables: Tables) -> Array:
        """The term's slope with respect to the output of `built_in`."""
        raise NotImplementedError

    def with_weights(self, change: Callable[[Array], Array | None]) -> Self:
        """The loss with each table of weights cut to some rows, say, or dropped."""
        changed: dict[str, Any] = {
            name: change(each) for name, each in vars(self).items() if isinstance(each, np.ndarray)
        }
        return replace(self, **changed) if changed else self
