"""An activation, a loss and their tables, joined by the chain rule."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lossviz.losses.activations import IDENTITY, LOG, SOFTMAX, Activation, tempered
from lossviz.losses.arithmetic import Arithmetic, Tables
from lossviz.losses.kinds import EVERYWHERE, Kind
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import Array, Mask, quietly, row_blocks, scaled_sum, takes_limits

_SHORT_ROW = 48


@dataclass(frozen=True, eq=False)
class Problem:
    activation: Activation
    loss: Arithmetic
    tables: Tables
    # The terms are multiplied by 2**shift; see `shifts.py`.
    shift: int = 0
    # Divides the inputs, before the activation.
    temperature: float = 1.0

    @property
    def inputs(self) -> Array:
        """The first table, before the temperature and the activation."""
        return self.tables[0]

    @property
    def kind(self) -> Kind:
        return self.activation.takes(self.output_kind)

    @property
    def output_kind(self) -> Kind:
        """What the loss takes the activation's output for."""
        return self.loss.active_roles[0].kind

    @property
    def per_row(self) -> bool:
        """Whether a cell's influence reaches its whole row."""
        return self.loss.per_row or self.activation.per_row

    def part(self, index: Any) -> "Problem":
        """The same problem on some rows or, where terms are per cell, some cells."""
        loss = self.loss.with_weights(lambda weights: weights[index])
        tables = [table[index] for table in self.tables]
        return Problem(self.activation, loss, tables, self.shift, self.temperature)

    def blocks(self) -> Iterator[tuple[slice, "Problem"]]:
        """Its rows, a few at a time. Short rows lie column by column, where NumPy sums faster."""
        for rows in row_blocks(self.inputs.shape):
            part = self.part(rows)
            if part.inputs.shape[1] <= _SHORT_ROW < len(part.inputs):
                part = replace(part, tables=[np.asfortranarray(each) for each in part.tables])
            yield rows, part

    def row(self, row: int) -> "Problem":
        return self.part(np.s_[row : row + 1])

    def kind_at(self, place: int) -> Kind:
        return self.loss.active_roles[place].kind_of(self.tables[place]) if place else self.kind

    def with_inputs(self, inputs: Array) -> "Problem":
        return replace(self, tables=[inputs, *self.tables[1:]])

    def with_table(self, place: int, table: Array) -> "Problem":
        """The inputs take on any batch axes that the table has."""
        tables = [np.broadcast_to(self.inputs, table.shape) if place else table, *self.tables[1:]]
        tables[place] = table
        return replace(self, tables=tables)

    @quietly
    def divided(self, note: Notes = SILENT) -> Array:
        """The inputs as the activation receives them."""
        is_built_in = self.activation is IDENTITY and self.loss.built_in is SOFTMAX
        return tempered(self.inputs, self.temperature, is_built_in or self.activation.per_row, note)

    @quietly
    def activated(self, note: Notes = SILENT) -> Tables:
        """The tables as the loss receives them."""
        return [self.activation.apply(self.divided(note), note), *self.tables[1:]]

    @quietly
    def terms(self, note: Notes = SILENT) -> tuple[Array, ...]:
        safe = self._safest() if note.is_exact else self
        if self.shift:
            return safe.loss.shifted_terms(safe.activated(), self.shift)
        return safe.loss.terms(safe.activated(note), note)

    @quietly
    def slopes(self, place: int = 0) -> list[Array]:
        """The gradient of each kind of term with respect to a table; by default, the inputs."""
        return self._slopes(place, lambda slopes: slopes)

    @quietly
    def gradient(self, scales: Sequence[Array | float], place: int = 0) -> Array:
        """The chain rule through `finish`, given the weight of each kind of term's sum."""
        if self.loss.by_column and self.per_row:
            # A row's activation mixes columns whose weights differ, so those come first.
            return self._slopes(place, lambda slopes: [scaled_sum(scales, slopes)])[0]
        return scaled_sum(scales, self.slopes(place))

    def _slopes(self, place: int, join: Callable[[Tables], Tables]) -> list[Array]:
        safe = self._safest()
        if not place and safe.activation is LOG and takes_limits() and not self.inputs.all():
            return self._slopes_at_zeros()
        tables, loss = safe.activated(), safe.loss
        if self.shift:
            slopes = loss.shifted_slopes(tables, self.shift, place)
        else:
            slopes = loss.other_slopes(tables, place) if place else loss.slopes(tables)
        slopes = tuple(join(slopes))
        if place:
            return [np.broadcast_to(slope, tables[place].shape) for slope in slopes]
        z, temperature = self.divided(), self.temperature
        pulled = [safe.activation.pull_back(z, tables[0], slope) for slope in slopes]
        return pulled if temperature == 1 else [slope / temperature for slope in pulled]

    @quietly
    def creases(self, column: int) -> Array | None:
        return self.loss.cell_creases(self.activated(), column)

    def outside_domain(self, place: int = 0) -> Mask | None:
        """A table's cells that the activation or the loss refuses; None if they take any."""
        if place:
            return self.kind_at(place).outside(self.tables[place])
        before, after = self.kind, self.output_kind
        outside = None if before.domain == EVERYWHERE else before.outside(self.inputs)
        if after is before or after.domain == EVERYWHERE:
            return outside
        output = after.outside(self.activated()[0])
        return output if outside is None else np.logical_or(outside, output)

    def _slopes_at_zeros(self) -> list[Array]:
        """ln has an infinite slope at 0, and 0 × ∞ can tend to anything, so look just beside it."""
        is_zero = self.inputs == 0
        beside = self.with_inputs(np.where(is_zero, 1e-200, self.inputs)).slopes()
        return [
            np.where(is_zero & (np.abs(s) > 1e100), s * np.inf, s * (np.abs(s) > 1e-100 * is_zero))
            for s in beside
        ]

    def _safest(self) -> "Problem":
        pair = self.loss.stable_pair(self.activation)
        return Problem(*pair, self.tables, 0, self.temperature) if takes_limits() else self
