"""A per-cell loss that the user types."""

import numpy as np

from lossviz.losses.arithmetic import Tables
from lossviz.losses.base import Reduced
from lossviz.losses.notes import Notes
from lossviz.losses.numerics import Array
from lossviz.losses.options import Text, option
from lossviz.losses.presentation import Example, Picture
from lossviz.losses.regression import Residual
from lossviz.losses.typed.operations import FUNCTIONS, TORCH_HELPERS
from lossviz.losses.typed.parser import parse
from lossviz.text.message import Message

FORMULA = Text(
    "formula",
    Message("Formula"),
    Message(
        "The loss of one cell, in p and y. Use + − * / **, comparisons, pi, e and: {names}.",
        names=", ".join(FUNCTIONS),
    ),
    parse,
)


class Custom(Reduced):
    """The typed formula in p and y for each cell, wherever that is defined.

    `(p - y)**2` gives `mse`, and `abs(p - y)` gives `l1`.
    """

    name = "custom"
    title = Message("Your own formula")
    when_to_use = Message(
        "Type the loss of one cell in p and y, under the tables. Its gradient is exact."
    )
    aliases = "expression user-defined"
    roles = Residual.roles
    example = Example([[0, 2.5, 3], [2, 2, 3]])
    torch_broadcasts = True
    picture = Picture.NUMBERS
    picture_note = Message("Each error is a gap, and your formula says what it costs.")

    formula: str = option("abs(p - y)**1.5", FORMULA)

    def term(self, tables: Tables, note: Notes) -> Array:
        p, y = tables
        return note(Message("your formula"), _per_cell(parse(self.formula).value(p, y), tables))

    def slope(self, tables: Tables) -> Array:
        return _per_cell(parse(self.formula).value_and_slope(tables[0], tables[1], "p")[1], tables)

    def other_slope(self, tables: Tables, place: int) -> Array:
        return _per_cell(parse(self.formula).value_and_slope(tables[0], tables[1], "y")[1], tables)

    def creases(self, tables: Tables) -> Array | None:
        creases = [_per_cell(each, tables) for each in parse(self.formula).creases(*tables)]
        return np.concatenate(creases, axis=-1) if creases else None

    def term_latex(self, tables: Tables, p: str) -> str:
        return parse(self.formula).bracketed(p, 0, 3)

    def torch_code(self, p: str, y: str) -> str:
        tree = parse(self.formula)
        terms = tree.torch(p, y)
        helpers = [code for name, code in TORCH_HELPERS.items() if f"{name}(" in terms]
        # backward() needs the loss to depend on the predictions.
        terms = terms if tree.is_differentiable else f"{terms} + 0 * {p}"
        return "\n".join([*helpers, self.reduced_code(terms)])


def _per_cell(values: Array, tables: Tables) -> Array:
    return np.broadcast_to(values, np.broadcast_shapes(*(table.shape for table in tables)))
