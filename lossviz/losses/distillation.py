"""A student's logits against a teacher's."""

from typing import ClassVar

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG_SOFTMAX, SOFTMAX, Activation, tempered
from lossviz.losses.arithmetic import Fold, Tables
from lossviz.losses.base import Reduced
from lossviz.losses.kinds import Role
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import Array, limit_product, masked, row_sum, takes_limits
from lossviz.losses.options import TEMPERATURE, Choice, option
from lossviz.losses.presentation import ANIMALS, Example, Picture, ShortForms
from lossviz.text.message import Message
from lossviz.text.numbers import brief

REVERSE = Choice(
    "reverse",
    Message("Reverse KL"),
    Message(
        "Forward KL makes the student cover all that the teacher believes. Reverse KL makes it "
        "avoid all that the teacher rules out."
    ),
    is_shared=False,
)


def divergence_terms(log_a: Array, log_b: Array) -> Array:
    """a (ln a − ln b) for each class. Their sum is KL(a ‖ b)."""
    terms = limit_product(np.exp(log_a), log_a - log_b)
    if takes_limits() and np.isinf(log_b).any():
        # A share that has underflowed is still more than none.
        return np.where((log_b == -np.inf) & (log_a > -np.inf), np.inf, terms)
    return terms


class Distillation(Reduced):
    """T² KL(y ‖ p) for each row, or T² KL(p ‖ y) in reverse, on any logits z and t.

    The student is p = softmax(z / T) and the teacher y = softmax(t / T). It is T² times `kl_div` of
    ln p and y, and reversing it swaps the tables.
    """

    name = "distillation"
    title = Message("Distillation (logits)")
    when_to_use = Message(
        "For teaching a small model to imitate a large one, including its uncertainty."
    )
    aliases = "KnowledgeDistillation KDLoss student teacher 蒸馏 知识蒸馏"
    variants: ClassVar = {"ReverseKL": {"reverse": True}}
    roles = (
        kinds.predictions(kinds.LOGIT, Message("Student")),
        Role("teacher", Message("Teacher"), kinds.LOGIT),
    )
    example = Example([[[0, 0.5, 1], [1, 2, -2]], [[3, 2, -3], [-1, 3, 0.5]]], class_names=ANIMALS)
    per_row = True
    picks_a_class = True
    built_in = SOFTMAX
    effort = 2
    picture = Picture.CLASSES
    picture_note = Message(
        "Both are softened, and the cost is how far the student’s distribution is from "
        "the teacher’s."
    )
    pictured_option = "reverse"

    temperature: float = option(2.0, TEMPERATURE)
    reverse: bool = option(False, REVERSE)

    def log_shares(self, logits: Array, note: Notes = SILENT) -> Array:
        return LOG_SOFTMAX.apply(tempered(logits, self.temperature, True, note), note)

    def meaning(self, p: Array) -> Array:
        return np.exp(self.log_shares(p))

    def cell_targets(self, tables: Tables) -> Array:
        return self.meaning(tables[1])

    def goals(self, tables: Tables) -> Array:
        return tables[1]

    def term(self, tables: Tables, note: Notes) -> Array:
        log_p = self.log_shares(tables[0], note)
        log_y = note(Message("teacher’s ln y"), self.log_shares(tables[1]))
        if self.reverse:
            terms = note(Message("p × (ln p − ln y)"), divergence_terms(log_p, log_y))
        else:
            terms = note(Message("y × (ln y − ln p)"), divergence_terms(log_y, log_p))
        return note(Message("add, × T²"), self._scaled(row_sum(terms)))

    def slope(self, tables: Tables) -> Array:
        return self.other_slope(tables, 0)

    def other_slope(self, tables: Tables, place: int) -> Array:
        own, other = self.log_shares(tables[place]), self.log_shares(tables[1 - place])
        shares = np.exp(own)
        if place == self.reverse:  # it is the b of KL(a ‖ b)
            return self.temperature * (shares - np.exp(other))
        terms = divergence_terms(own, other)
        slope = terms - limit_product(shares, row_sum(terms))
        if takes_limits() and (is_ruled_out := np.isinf(terms)).any():
            # Only whether a class is ruled out matters then, and it matters infinitely.
            sense = np.where(is_ruled_out, row_sum(shares * ~is_ruled_out) > 0, -1.0 * (shares > 0))
            slope = np.where(row_sum(is_ruled_out), masked(sense, np.inf), slope)
        return self.temperature * slope

    def slope_behind_built_in(self, tables: Tables) -> Array:
        p, log_y = tables[0], self.log_shares(tables[1])
        slope = np.log(p) - log_y + 1 if self.reverse else limit_product(-np.exp(log_y), 1 / p)
        return self._scaled(slope)

    def _scaled(self, values: Array) -> Array:
        return values * self.temperature * self.temperature

    def fold(self, activation: Activation, tables: Tables, kept: list[int]) -> Fold | None:
        """KL over the merged classes, plus their share of the KL among them, which is constant."""
        temperature = self.temperature
        rests = [np.delete(table, kept, axis=1) for table in tables]
        # Log-softmax only shifts a row, which softmax cannot see.
        if activation not in (IDENTITY, LOG_SOFTMAX) or not rests[0].size:
            return None
        log_p, log_y = logs = [self.log_shares(rest) for rest in rests]
        among = divergence_terms(*(logs if self.reverse else logs[::-1])).sum()
        student, teacher = (
            np.append(table[:, kept], [[rest.max() - temperature * log.max()]], axis=1)
            for table, rest, log in zip(tables, rests, (log_p, log_y), strict=True)
        )
        if not np.isfinite([among, student[0, -1], teacher[0, -1]]).all():
            return None
        log_y = self.log_shares(teacher)[0]
        offset = np.exp(log_y[-1]) * among
        if self.reverse:
            # That share is the student's, and moves. It is as if the teacher gave them less.
            log_y[-1] -= among
            teacher, offset = temperature * log_y[None], -np.logaddexp.reduce(log_y)
        return Fold(IDENTITY, self, [student, teacher], float(self._scaled(offset)))

    def term_latex(self, tables: Tables, p: str) -> str:
        student, teacher = (rf"\mathrm{{softmax}}\frac{{{each}_i}}{{T}}" for each in (p, "t"))
        first, second = (student, teacher) if self.reverse else (teacher, student)
        return rf"T^2\,\mathrm{{KL}}\left({first}\,\|\,{second}\right)"

    def short_forms(self) -> ShortForms:
        form = {brief(self.temperature) + "({p} − {y})": lambda p, y: self.temperature * (p - y)}
        return {} if self.reverse else {SOFTMAX: form}

    def torch_code(self, p: str, y: str) -> str:
        pair = "log_y, log_p" if self.reverse else "log_p, log_y"
        return (
            f"T = {self.temperature}\n"
            f"log_p, log_y = ({p} / T).log_softmax(1), ({y} / T).log_softmax(1)\n"
            f'kl = F.kl_div({pair}, reduction="none", log_target=True).sum(1)\n'
        ) + self.reduced_code("T**2 * kl")
