"""The formulas and identities that the losses' docstrings state."""

import numpy as np
import pytest
from numpy import exp, log, maximum, where

import lossviz
from lossviz.losses.catalogue import LOSSES
from tests.cases import assert_close, random_boxes

RANDOM = np.random.default_rng(3)
Z, Y, Q = RANDOM.normal(scale=1.5, size=(3, 8, 3))
R = Z - Y
P = 1 / (1 + exp(-Z))
SOFTMAX = exp(Z) / exp(Z).sum(1, keepdims=True)
SHARES = RANDOM.dirichlet(np.ones(3), 8)
CLASSES = RANDOM.integers(3, size=8)
TRUE = np.eye(3)[CLASSES]
LABELS = RANDOM.integers(2, size=(8, 3))
SIGNS, ONES, GUESSES = 2 * LABELS - 1, np.ones((8, 3)), (Z > 0) * 1
COUNTS = RANDOM.integers(1, 6, size=(8, 3))
BCE = -SHARES * log(P) - (1 - SHARES) * log(1 - P)
# For each row, true class t and other class c.
CONTESTS = (
    maximum(0, 1 - Z[:, :, None] + Z[:, None, :]) * LABELS[:, :, None] * (1 - LABELS[:, None])
)
LISTS = [[*np.flatnonzero(row), -1, -1, -1][:3] for row in LABELS]


def loss(name, *tables, **options):
    return lossviz.evaluate(name, *tables, **options).value


def distance(a, b):
    return np.linalg.norm(a - b + 1e-6, axis=1)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


COSINES = (unit(Z) * unit(Q)).sum(1)
SOFTENED = [exp(each / 2) / exp(each / 2).sum(1, keepdims=True) for each in (Z, Q)]
BOXES = random_boxes(RANDOM, 8), random_boxes(RANDOM, 8)
# Two boxes on a grid of 6 × 6 pixels, and their masks.
WHOLE_BOXES, MASKS = ([0, 1, 4, 4], [2, 0, 6, 3]), np.zeros((2, 6, 6))
MASKS[0, 0:4, 1:4] = MASKS[1, 2:6, 0:3] = 1
MASK_DICE = loss("dice", *MASKS, smooth=0)
FORMULAS = {
    "distillation": ((Z, Q), {}, 4 * (SOFTENED[1] * log(SOFTENED[1] / SOFTENED[0])).sum(1)),
    "iou": (WHOLE_BOXES, {"generalized": True}, np.array(1 - 4 / 20 + (24 - 20) / 24)),
    "l1": ((Z, Y), {}, abs(R)),
    "mse": ((Z, Y), {}, R**2),
    "rmse": ((Z, Y), {}, np.sqrt((R**2).mean())),
    "huber": ((Z, Y), {"delta": 2}, where(abs(R) < 2, R**2 / 2, 2 * (abs(R) - 1))),
    "smooth_l1": ((Z, Y), {"beta": 2}, where(abs(R) < 2, R**2 / 4, abs(R) - 1)),
    "log_cosh": ((Z, Y), {}, log(np.cosh(R))),
    "quantile": ((Z, Y), {"q": 0.8}, maximum(0.8 * -R, 0.2 * R)),
    "cross_entropy": ((Z, SHARES), {}, -(SHARES * log(SOFTMAX)).sum(1)),
    "categorical_cross_entropy": ((SOFTMAX, SHARES), {}, -(SHARES * log(SOFTMAX)).sum(1)),
    "nll": ((log(SOFTMAX), CLASSES), {}, -log(SOFTMAX[TRUE == 1])),
    "bce": ((P, SHARES), {}, BCE),
    "bce_with_logits": ((Z, SHARES), {}, BCE),
    "focal": ((Z, LABELS), {}, -where(LABELS, (1 - P) ** 2 * log(P), 3 * P**2 * log(1 - P)) / 4),
    "dice": (
        (P, LABELS),
        {"smooth": 2},
        1 - (2 * (P * LABELS).sum() + 2) / ((P + LABELS).sum() + 2),
    ),
    "multilabel_soft_margin": ((Z, SHARES), {}, BCE.mean(1)),
    "kl_div": ((log(SOFTMAX), SHARES), {}, (SHARES * log(SHARES / SOFTMAX)).sum(1)),
    "poisson_nll": ((Z, COUNTS), {}, exp(Z) - COUNTS * Z),
    "gaussian_nll": ((Z, Y, P), {}, (log(P) + R**2 / P) / 2),
    "hinge": ((Z, SIGNS), {"squared": True}, maximum(0, 1 - SIGNS * Z) ** 2),
    "soft_margin": ((Z, SIGNS), {}, log(1 + exp(-SIGNS * Z))),
    "multi_margin": (
        (Z, CLASSES),
        {"margin": 2},
        maximum(0, 2 - Z[TRUE == 1, None] + Z) * (1 - TRUE),
    ),
    "multilabel_margin": ((Z, LISTS), {}, CONTESTS.sum((1, 2)) / 3),
    "triplet_margin": ((Z, Y, Q), {}, maximum(0, distance(Z, Y) - distance(Z, Q) + 1)),
    "cosine_embedding": (
        (Z, Q, SIGNS[:, 0]),
        {"margin": -0.2},
        where(LABELS[:, 0], 1 - COSINES, maximum(0, COSINES + 0.2)),
    ),
    "margin_ranking": ((Z, Q, SIGNS), {"margin": 2}, maximum(0, 2 - SIGNS * (Z - Q))),
    "hinge_embedding": ((P, SIGNS), {"margin": 0.6}, where(LABELS, P, maximum(0, 0.6 - P))),
    "custom": ((Z, Y), {"formula": "p * y**2"}, Z * Y**2),
}
# Each gives the two sides of an equation.
IDENTITIES = {
    "l1 is smooth_l1 at β = 0": lambda: (loss("l1", Z, Y), loss("smooth_l1", Z, Y, beta=0)),
    "l1 is twice quantile at q = ½": lambda: (loss("l1", Z, Y), 2 * loss("quantile", Z, Y, q=0.5)),
    "mse is twice gaussian_nll at v = 1": lambda: (
        loss("mse", Z, Y),
        2 * loss("gaussian_nll", Z, Y, ONES),
    ),
    "rmse is the root of mse": lambda: (loss("rmse", Z, Y) ** 2, loss("mse", Z, Y)),
    "rmse is l1 for one cell": lambda: (loss("rmse", [1], [4]), loss("l1", [1], [4])),
    "huber is δ times smooth_l1": lambda: (
        loss("huber", Z, Y, delta=2),
        2 * loss("smooth_l1", Z, Y, beta=2),
    ),
    "huber is half of mse below δ": lambda: (loss("huber", Z, Y, delta=99), loss("mse", Z, Y) / 2),
    "log_cosh tends to half of mse": lambda: (
        loss("log_cosh", Z / 1e5, Y / 1e5) * 1e10,
        loss("mse", Z, Y) / 2,
    ),
    "log_cosh tends to l1 − ln 2": lambda: (
        loss("log_cosh", Z + 20, Y),
        loss("l1", Z + 20, Y) - log(2),
    ),
    "quantile swaps q and 1 − q": lambda: (
        loss("quantile", Z, Y, q=0.8),
        loss("quantile", Y, Z, q=0.2),
    ),
    "cross_entropy is nll after log-softmax": lambda: (
        loss("cross_entropy", Z, CLASSES),
        loss("nll", Z, CLASSES, activation="log_softmax"),
    ),
    "cross_entropy ignores a shift": lambda: (
        loss("cross_entropy", Z + Y[:, :1], SHARES),
        loss("cross_entropy", Z, SHARES),
    ),
    "categorical_cross_entropy is cross_entropy of ln p": lambda: (
        loss("categorical_cross_entropy", SOFTMAX, SHARES),
        loss("cross_entropy", log(SOFTMAX), SHARES),
    ),
    "categorical_cross_entropy is bce for two classes": lambda: (
        loss("categorical_cross_entropy", np.c_[1 - P[:, 0], P[:, 0]], LABELS[:, 0]),
        loss("bce", P[:, 0], LABELS[:, 0]),
    ),
    "nll is categorical_cross_entropy after ln": lambda: (
        loss("nll", SOFTMAX, CLASSES, activation="log"),
        loss("categorical_cross_entropy", SOFTMAX, CLASSES),
    ),
    "bce is bce_with_logits after a sigmoid": lambda: (
        loss("bce", Z, SHARES, activation="sigmoid"),
        loss("bce_with_logits", Z, SHARES),
    ),
    "bce holds ln at −100": lambda: (loss("bce", [0], [1]), 100),
    "bce_with_logits is cross_entropy of (0, z)": lambda: (
        loss("bce_with_logits", Z[:, 0], LABELS[:, 0]),
        loss("cross_entropy", np.c_[0 * Z[:, 0], Z[:, 0]], LABELS[:, 0]),
    ),
    "focal is bce_with_logits at γ = 0": lambda: (
        loss("focal", Z, SHARES, gamma=0, alpha=None),
        loss("bce_with_logits", Z, SHARES),
    ),
    "dice is symmetric": lambda: (loss("dice", P, SHARES), loss("dice", SHARES, P)),
    "dice is 1 − F1": lambda: (
        1 - loss("dice", GUESSES, LABELS, smooth=0),
        2 / (1 / LABELS[GUESSES == 1].mean() + 1 / GUESSES[LABELS == 1].mean()),
    ),
    "multilabel_soft_margin has the mean of bce_with_logits": lambda: (
        loss("multilabel_soft_margin", Z, LABELS),
        loss("bce_with_logits", Z, LABELS),
    ),
    "multilabel_soft_margin has a sum C times smaller": lambda: (
        loss("multilabel_soft_margin", Z, LABELS, reduction="sum"),
        loss("bce_with_logits", Z, LABELS, reduction="sum") / 3,
    ),
    "kl_div is cross_entropy less the entropy": lambda: (
        loss("kl_div", log(SOFTMAX), SHARES),
        loss("cross_entropy", Z, SHARES) + (SHARES * log(SHARES)).sum(1).mean(),
    ),
    "kl_div is 0 at p = y": lambda: (loss("kl_div", log(SHARES), SHARES), 0),
    "poisson_nll is the same on p as on z": lambda: (
        loss("poisson_nll", exp(Z), COUNTS, log_input=False, eps=0),
        loss("poisson_nll", Z, COUNTS),
    ),
    "poisson_nll is flat at p = y": lambda: (
        lossviz.evaluate("poisson_nll", log(COUNTS), COUNTS).gradient,
        0 * ONES,
    ),
    "gaussian_nll is −ln of the density": lambda: (
        loss("gaussian_nll", Z, Y, COUNTS, full=True),
        -log(exp(-(R**2) / 2 / COUNTS) / np.sqrt(2 * np.pi * COUNTS)).mean(),
    ),
    "hinge is margin_ranking against 0": lambda: (
        loss("hinge", Z, SIGNS),
        loss("margin_ranking", Z, 0 * Z, SIGNS, margin=1),
    ),
    "soft_margin is bce_with_logits": lambda: (
        loss("soft_margin", Z, SIGNS),
        loss("bce_with_logits", Z, LABELS),
    ),
    "multi_margin is half of hinge for two classes": lambda: (
        loss("multi_margin", Z[:, :2], LABELS[:, 0]),
        loss("hinge", Z[:, 1] - Z[:, 0], SIGNS[:, 0]) / 2,
    ),
    "multilabel_margin is multi_margin for one class a row": lambda: (
        loss("multilabel_margin", Z, np.c_[CLASSES, -ONES[:, :2]]),
        loss("multi_margin", Z, CLASSES),
    ),
    "triplet_margin is margin_ranking of the distances": lambda: (
        loss("triplet_margin", Z, Y, Q),
        loss("margin_ranking", distance(Z, Q), distance(Z, Y), ONES[:, 0], margin=1),
    ),
    "cosine_embedding is half a squared distance": lambda: (
        loss("cosine_embedding", Z, Q, ONES[:, 0]),
        ((unit(Z) - unit(Q)) ** 2).sum(1).mean() / 2,
    ),
    "margin_ranking is hinge of p − q": lambda: (
        loss("margin_ranking", Z, Q, SIGNS, margin=1),
        loss("hinge", Z - Q, SIGNS),
    ),
    "hinge_embedding is l1 for like pairs": lambda: (
        loss("hinge_embedding", abs(Z), ONES),
        loss("l1", abs(Z), 0 * Z),
    ),
    "hinge_embedding is hinge for unlike pairs": lambda: (
        loss("hinge_embedding", abs(Z), -ONES),
        loss("hinge", abs(Z), ONES),
    ),
    "distillation is T² times kl_div": lambda: (
        loss("distillation", Z, Q),
        4 * loss("kl_div", log(SOFTENED[0]), SOFTENED[1]),
    ),
    "distillation in reverse swaps the tables": lambda: (
        loss("distillation", Z, Q, reverse=True),
        loss("distillation", Q, Z),
    ),
    "iou is symmetric and blind to units": lambda: (
        loss("iou", *BOXES, generalized=True),
        loss("iou", *(each * [3, 70, 3, 70] for each in BOXES[::-1]), generalized=True),
    ),
    "iou follows from dice of the masks": lambda: (
        loss("iou", *WHOLE_BOXES),
        2 * MASK_DICE / (1 + MASK_DICE),
    ),
    "dice per class is the mean of the columns": lambda: (
        loss("dice", P, LABELS, per_class=True),
        np.mean([loss("dice", P[:, c], LABELS[:, c]) for c in range(3)]),
    ),
    "custom gives mse": lambda: (loss("custom", Z, Y, formula="(p - y)**2"), loss("mse", Z, Y)),
    "custom gives l1": lambda: (loss("custom", Z, Y, formula="abs(p - y)"), loss("l1", Z, Y)),
}


@pytest.mark.parametrize("name", LOSSES)
def test_the_value_is_the_mean_of_the_formula(name):
    tables, options, terms = FORMULAS[name]
    assert_close(loss(name, *tables, **options), terms.mean())


@pytest.mark.parametrize("identity", IDENTITIES)
def test_identity(identity):
    assert_close(*IDENTITIES[identity]())


@pytest.mark.parametrize("name", LOSSES)
def test_each_loss_has_a_docstring_and_an_identity(name):
    # A dataclass without a docstring is given its signature as one.
    text = LOSSES[name].__doc__ or ""
    assert not text.startswith(f"{LOSSES[name].__name__}(")
    assert "\n\n" in text, "the formula and domain, then the identities"
    assert any(name in identity.split() for identity in IDENTITIES)
