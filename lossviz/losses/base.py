"""The interface that every loss implements, once.

Tables are (rows, columns), and the first may carry leading batch axes. A term is per cell,
shaped like the predictions, or per row, with a last axis of length 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from lossviz.losses.activations import Activation
from lossviz.losses.kinds import Role
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import Array, limit_product
from lossviz.losses.options import REDUCTION, Option, option
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import brief

Tables = Sequence[Array]
# The name in PyTorch code of a table that holds classes.
CLASSES_NAME = "classes"


@dataclass(frozen=True)
class Example:
    """Numbers that show a loss at its most telling, given as to `evaluate`."""

    tables: Sequence[Any]
    options: Mapping[str, Any] = field(default_factory=dict)
    class_names: Sequence[str] = ()
    axes: Sequence[Cell] = ()


class Divisor(NamedTuple):
    value: float
    # What the last step of the working is called, such as "mean over 3 rows".
    title: Message


class ShortForm(NamedTuple):
    """A slope in closed form. It is shown only where it equals the real gradient."""

    template: str
    slope: Callable[[float, float], float]


class Fold(NamedTuple):
    """A wide row as a narrow one, whose term differs by `offset` wherever the kept cells go."""

    activation: Activation
    loss: "Loss"
    tables: Tables
    offset: float
    # A quicker way to the narrow row's term over a grid of two kept cells, where it has one.
    over_grid: Callable[[Array, Array], Array | None] = lambda x, y: None


@dataclass(frozen=True, eq=False, kw_only=True)
class Loss(ABC):
    """A loss's fields are its options. Its value is `finish` of the sums of its `terms`."""

    name: ClassVar[str]
    title: ClassVar[Message]
    when_to_use: ClassVar[Message]
    # What PyTorch, Keras and textbooks call it, for the selector's filter.
    aliases: ClassVar[str]
    # Its function in `torch.nn.functional`; without one, it overrides `torch_code`.
    torch_name: ClassVar[str] = ""
    # Whether PyTorch would broadcast (N, 1) against (N,), and not refuse.
    torch_broadcasts: ClassVar[bool] = False
    roles: ClassVar[tuple[Role, ...]]
    example: ClassVar[Example]
    per_row: ClassVar[bool] = False
    # Whether the columns are classes that exclude each other.
    picks_a_class: ClassVar[bool] = False
    # An activation that the loss applies itself; see `slope_behind_built_in`.
    built_in: ClassVar[Activation | None] = None
    # How many times longer than usual a cell takes, so that plots do less between pauses.
    effort: ClassVar[int] = 1
    # Terms k times as large make the value k**degree times as large; None if no power does.
    degree: ClassVar[float | None] = None

    @abstractmethod
    def terms(self, tables: Tables, note: Notes) -> tuple[Array, ...]:
        """One array for each kind of term."""

    @abstractmethod
    def slopes(self, tables: Tables) -> tuple[Array, ...]:
        """The gradient of each kind of term with respect to the first table."""

    @abstractmethod
    def divisor(self, tables: Tables) -> Divisor:
        """What the sums are divided by. It may not depend on the values in the first table."""

    @abstractmethod
    def finish(self, sums: Tables, divisor: float) -> Array: ...

    @abstractmethod
    def finish_slopes(self, sums: Tables, divisor: float) -> Sequence[Array | float]:
        """The derivative of `finish` with respect to each sum."""

    @abstractmethod
    def finish_text(self, sums: Sequence[str], divisor: float) -> str:
        """`finish` written out with the given numbers."""

    @abstractmethod
    def latex(self, tables: Tables, p: str) -> str:
        """The right-hand side of the formula, with `p` as the symbol of the first table."""

    @property
    def active_roles(self) -> tuple[Role, ...]:
        """`roles`, as the options make them."""
        return self.roles

    @property
    def keeps_terms(self) -> bool:
        """Whether the result is the terms themselves, so that the plots show their sum."""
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

    def shifted_slopes(self, tables: Tables, shift: int) -> tuple[Array, ...]:
        """`slopes`, scaled to give the true gradient with `finish_slopes` of the shifted sums."""
        return self.slopes(tables)

    def check(self, tables: Tables) -> None:  # noqa: B027
        """Raise `InputError` for options that cannot go with these tables."""

    def spare_class(self) -> int | None:
        """A label that is accepted although no column has it."""
        return None

    def cell_targets(self, tables: Tables) -> Array:
        """What each prediction is measured against."""
        return np.broadcast_to(tables[1], tables[0].shape)

    def goals(self, tables: Tables) -> Array:
        """About where each prediction should be, for a plot to centre on."""
        return self.cell_targets(tables)

    def meaning(self, p: Array) -> Array:
        """What a prediction says the target is."""
        return self.built_in.apply(p) if self.built_in else p

    def entropy_shares(self, tables: Tables) -> Array | None:
        """If each term is −Σ share × ln p: the shares, along a new last axis."""
        return None

    def torch_code(self, names: Sequence[str], keywords: Mapping[str, str]) -> str:
        """Python that sets `loss`, from the tables' names and the options that are not default."""
        arguments = [*names, *(f"{name}={value}" for name, value in keywords.items())]
        return f"loss = F.{self.torch_name}({', '.join(arguments)})"

    def stable_pair(self, activation: Activation) -> tuple[Activation, "Loss"]:
        """An equal pair of activation and loss that is safer to compute."""
        return activation, self

    def fold(self, activation: Activation, tables: Tables, kept: list[int]) -> Fold | None:
        """One row, narrowed to the `kept` columns and a last one that stands for the rest."""
        return None

    def slope_behind_built_in(self, tables: Tables) -> Array:
        """The term's slope with respect to the output of `built_in`."""
        raise NotImplementedError

    def short_forms(self, activation: Activation) -> Sequence[ShortForm]:
        """One term's slope with respect to the input of `activation`, for each piece of it."""
        return ()

    @classmethod
    def for_vector(cls, values: dict[str, object]) -> dict[str, object]:
        """The options that mean, on a table of one row, what these do on a PyTorch vector."""
        return values

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls)}

    @classmethod
    def described(cls, name: str) -> Option:
        options = cls.options()
        if name not in options:
            raise InputError(
                Message(
                    "{loss} has no option {name!r}. Its options are: {known}.",
                    loss=cls.name,
                    name=name,
                    known=", ".join(["activation", *options]),
                )
            )
        return options[name]

    @classmethod
    def configured(cls, values: Mapping[str, object], shape: tuple[int, ...]) -> Self:
        """The loss with those `values`, by option key, that concern it."""
        chosen: dict[str, Any] = {
            name: described.checked(values[described.key], shape)
            for name, described in cls.options().items()
            if described.key in values
        }
        return cls(**chosen)

    def at(self, index: Any) -> Self:
        """The loss for a part of the tables: its weights are cut in the same way."""
        return self._with_weights(lambda weights: weights[index])

    def unweighted(self) -> Self:
        return self._with_weights(lambda _: None)

    def _with_weights(self, change: Callable[[Array], Array | None]) -> Self:
        cut: dict[str, Any] = {
            name: change(value)
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        return replace(self, **cut) if cut else self


@dataclass(frozen=True, eq=False, kw_only=True)
class Reduced(Loss):
    """A loss with one kind of term, and PyTorch's `reduction`."""

    degree = 1

    reduction: str = option("mean", REDUCTION)

    @abstractmethod
    def term(self, tables: Tables, note: Notes) -> Array: ...

    @abstractmethod
    def slope(self, tables: Tables) -> Array: ...

    @abstractmethod
    def term_latex(self, tables: Tables, p: str) -> str:
        """One term. A leading minus moves in front of the sum."""

    def mean_divisor(self, tables: Tables) -> Divisor:
        rows, columns = tables[0].shape
        if self.per_row or columns == 1:
            return Divisor(rows, Counted("mean over {n} row", "mean over {n} rows", rows))
        return Divisor(rows * columns, Message("mean over {n} cells", n=rows * columns))

    def mean_divisor_latex(self, tables: Tables) -> str:
        return "N"

    @property
    def keeps_terms(self) -> bool:
        return self.reduction == "none"

    def reduced_code(self, terms: str) -> str:
        """`torch_code` for a loss that PyTorch lacks, from the code of its terms."""
        return f"loss = {terms}" if self.keeps_terms else f"loss = ({terms}).{self.reduction}()"

    def terms(self, tables: Tables, note: Notes) -> tuple[Array, ...]:
        return (self.term(tables, note),)

    def slopes(self, tables: Tables) -> tuple[Array, ...]:
        return (self.slope(tables),)

    def divisor(self, tables: Tables) -> Divisor:
        if self.keeps_terms:
            return Divisor(1, Message("their sum, for the plots"))
        if self.reduction == "sum":
            return Divisor(1, Message("sum"))
        return self.mean_divisor(tables)

    def finish(self, sums: Tables, divisor: float) -> Array:
        return sums[0] / divisor

    def finish_slopes(self, sums: Tables, divisor: float) -> Sequence[Array | float]:
        return (np.divide(1.0, divisor),)

    def finish_text(self, sums: Sequence[str], divisor: float) -> str:
        if self.reduction in ("sum", "none"):
            return sums[0]
        return f"{bracketed(sums[0])} / {brief(divisor)}"

    def latex(self, tables: Tables, p: str) -> str:
        term = self.term_latex(tables, p)
        sign, term = ("{-}", term[1:]) if term.startswith("-") else ("", term)
        if self.keeps_terms:
            return sign + term
        share = rf"\frac{{1}}{{{self.mean_divisor_latex(tables)}}}"
        return rf"{sign}{'' if self.reduction == 'sum' else share}\sum_i {term}"


FLAT = ShortForm("0", lambda p, y: 0)


def bracketed(text: str) -> str:
    return f"({text})" if " " in text else text


def weighted(values: Array, weight: Array | None, note: Notes) -> Array:
    return values if weight is None else note(Message("× weight"), limit_product(values, weight))
