"""The class that every loss derives from, once: its arithmetic, presentation and options."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, Self

import numpy as np

from lossviz.losses.arithmetic import Arithmetic, Tables
from lossviz.losses.notes import SILENT, Divisor, Notes
from lossviz.losses.numerics import Array, limit_product
from lossviz.losses.options import REDUCTION, TEMPERATURE, Option, option
from lossviz.losses.presentation import Presentation, bracketed
from lossviz.text.errors import InputError
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import brief


class Loss(Arithmetic, Presentation):
    """Its fields are its options. A subclass has declarations, arithmetic, then presentation."""

    @classmethod
    def for_vector(cls, values: dict[str, object]) -> dict[str, object]:
        """The options that mean, on a table of one row, what these do on a PyTorch vector."""
        return values

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if each.metadata}

    @classmethod
    def reduction_name(cls) -> str | None:
        return next((name for name, each in cls.options().items() if each.is_reduction), None)

    @classmethod
    def described(cls, name: str) -> Option:
        """One of its own options, or the temperature that may stand before any loss."""
        if name not in (options := {TEMPERATURE.key: TEMPERATURE} | cls.options()):
            message = Message("{loss} has no option {name!r}. Its options are: {known}.")
            known = ", ".join(
                ["activation", "class_axis", "class_names", "row_names", *cls.options()]
            )
            raise InputError(message.filled(loss=cls.name, name=name, known=known))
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

    def on_batch(self, size: int) -> Self:
        """The loss for tables whose rows are not the items of the batch."""
        return self

    def goals(self, tables: Tables) -> Array:
        """About where each prediction should be, for a plot to centre on."""
        return self.cell_targets(tables)


class Reduced(Loss):
    """A loss with one kind of term, and PyTorch's `reduction`."""

    degree = 1

    reduction: str = option("mean", REDUCTION)

    @abstractmethod
    def term(self, tables: Tables, note: Notes) -> Array: ...

    @abstractmethod
    def slope(self, tables: Tables) -> Array: ...

    def other_slope(self, tables: Tables, place: int) -> Array:
        raise NotImplementedError

    def mean_divisor(self, tables: Tables) -> Divisor:
        rows, columns = tables[0].shape
        if self.per_row or columns == 1:
            return Divisor(rows, Counted("mean over {n} row", "mean over {n} rows", rows))
        return Divisor(rows * columns, Message("mean over {n} cells", n=rows * columns))

    @property
    def keeps_terms(self) -> bool:
        return self.reduction == "none"

    def terms(self, tables: Tables, note: Notes) -> tuple[Array, ...]:
        return (self.term(tables, note),)

    def slopes(self, tables: Tables) -> tuple[Array, ...]:
        return (self.slope(tables),)

    def other_slopes(self, tables: Tables, place: int) -> tuple[Array, ...]:
        return (self.other_slope(tables, place),)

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

    @abstractmethod
    def term_latex(self, tables: Tables, p: str) -> str:
        """One term. A leading minus moves in front of the sum."""

    def mean_divisor_latex(self, tables: Tables) -> str:
        return "N"

    def reduced_code(self, terms: str) -> str:
        """`torch_code` for a loss that PyTorch lacks, from the code of its terms."""
        return f"loss = {terms}" if self.keeps_terms else f"loss = ({terms}).{self.reduction}()"

    def finish_text(self, sums: Sequence[str], divisor: float) -> str:
        is_sum = self.reduction in ("sum", "none")
        return sums[0] if is_sum else f"{bracketed(sums[0])} / {brief(divisor)}"

    def latex(self, tables: Tables, p: str) -> str:
        term = self.term_latex(tables, p)
        sign, term = ("{-}", term[1:]) if term.startswith("-") else ("", term)
        if self.keeps_terms:
            return sign + term
        share = rf"\frac{{1}}{{{self.mean_divisor_latex(tables)}}}"
        return rf"{sign}{'' if self.reduction == 'sum' else share}\sum_i {term}"


def weighted(values: Array, weight: Array | None, note: Notes = SILENT) -> Array:
    return values if weight is None else note(Message("× weight"), limit_product(values, weight))
