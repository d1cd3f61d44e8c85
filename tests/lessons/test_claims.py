"""What the lessons say is true of their scenes. A claim is a formula, or a function of the step."""

import math
import re

import numpy as np
import pytest

from lossviz.analysis.compare.chart import ChartLine
from lossviz.analysis.compare.models import side_scene
from lossviz.analysis.training.planes import ParameterPlane, random_directions
from lossviz.losses.numerics import sigmoid
from tests.lessons.course import PLACES, seen

COMPARING = re.compile(
    r"\b(most|more|less|least|same|equal\w*|only|almost|hardly|never|every|all|half|twice|exactly"
    r"|(fast|slow|low|high|large?|small|clos|hard|cheap|wid|tall|flatt|furth|wors)(e|er|est))\b",
    re.IGNORECASE,
)


def near(a, b, tolerance=1e-6):
    return np.allclose(a, b, rtol=0, atol=tolerance)


def reads(step, loss, x):
    """A charted loss's value and slope."""
    return ChartLine(loss, step.scene.pages.chart.axis, step.scene.shared_options).read_off(x)


def lowest_at(step, low=0.01, high=0.99):
    xs = np.linspace(low, high, 99)
    return xs[np.argmin([step.with_cell(x)("$loss") for x in xs])]


def error_without_the_outlier(run):
    errors = run.learner.objective.outputs(run.path[-1]).ravel()
    errors = errors - run.learner.objective.problem.tables[1].ravel()
    return np.sort(np.abs(errors))[:-1].mean()


def model(step, side):
    return step.showing(side_scene(step.scene.pages.models, side))


def true_shares(step):
    return np.array([step(f"$probability_{cell}") for cell in ("1_3", "2_2", "3_1")])


def reversals(run):
    """The share of the steps that go back on the one before."""
    moves = np.diff(run.path, axis=0)
    return ((moves[1:] * moves[:-1]).sum(axis=1) < 0).mean()


def size(run, step=-1):
    return np.linalg.norm(run.path[step])


def random_share(run):
    plane = run.path_plane
    directions = random_directions(run.learner.network, plane.origin, 1)
    return ParameterPlane(plane.objective, plane.origin, directions).shadow(run.path)[1]


CLAIMS = {
    "what-a-loss-is": {
        1: "$loss == $error",
        2: "abs($loss - ($error_1 + $error_2 + $error_3) / 3) < 1e-9",
        3: "abs($loss - ($error_1^2 + $error_2^2 + $error_3^2) / 3) < 1e-9",
        4: "$row_share_3 > 0.8",
        5: lambda s: s.with_cell(24)("$loss") == 4 * s("$loss") and lowest_at(s, 18, 22) == 20,
        6: lambda s: 0 < s.with_cell(21)("$gradient") < s("$gradient"),
        7: lambda s: s.solved("max($error_1, max($error_2, $error_3)) < 0.3"),
    },
    "one-outlier": {
        1: lambda s: np.argmin(s.scene.pages.training.points.values[:, 1]) == 7,
        2: lambda s: (
            error_without_the_outlier(s.runs[1]) < error_without_the_outlier(s.runs[0]) / 4
        ),
        3: lambda s: [reads(s, n, x)[1] for n in ("mse", "l1") for x in (1, 2)] == [2, 4, 1, 1],
        4: "$bias_a == $data_mean and $bias_b == $data_median and $data_mean > $data_median",
        5: lambda s: s.with_cell(0.5)("$loss") == 0.125 and s.with_cell(9)("$gradient") == 1,
        6: lambda s: (
            error_without_the_outlier(s.runs[1]) < error_without_the_outlier(s.runs[0]) / 3
        ),
        7: "abs($loss - $error^2 / 2) < 1e-9",
    },
    "likelihood": {
        2: lambda s: near(s("$likelihood"), true_shares(s).prod()),
        3: lambda s: near(s("$loss"), -np.log(true_shares(s)).mean()),
        4: lambda s: near(s.with_cell(1e-4, (2, 0))("$row_loss_3") - s("$row_loss_3"), 2.3, 0.01),
        5: "$loss == -$prediction and $loss < 0",
        6: "abs($loss + ln($output)) < 1e-9",
    },
    "cross-entropy": {
        1: "$prediction_1_3 < 0 and $prediction_1_1 > 1",
        2: "abs($probability_1_1 + $probability_1_2 + $probability_1_3 - 1) < 1e-9",
        3: lambda s: (
            near(s.scene.predictions.values - 2, s.before.scene.predictions.values)
            and near(s("$probability"), s.before("$probability"))
        ),
        4: "abs($loss + ln($probability)) < 1e-9",
        5: "abs($gradient - $probability + 1) < 1e-9 and $gradient_1_1 > 0 and $gradient_1_3 > 0",
        6: lambda s: near(s.with_cell(2)("$loss"), s.with_cell(3, (0, 1))("$loss"), 0.01),
        7: "abs($loss - ($row_loss_1 + $row_loss_2 + $row_loss_3) / 3) < 1e-9",
    },
    "distributions": {
        1: "abs($entropy + 0.7 * ln(0.7) + 0.2 * ln(0.2) + 0.1 * ln(0.1)) < 1e-9",
        2: lambda s: near(s("$entropy"), math.log(3)) and s("$entropy") > s.before("$entropy"),
        3: "$entropy < 0.2 and $target_1_3 <= 0.01",
        4: "$loss > $entropy",
        5: "abs($loss - $entropy - $kl) < 1e-9",
        6: lambda s: near(
            s.showing(s.scene.with_tables({"predictions": s.scene.tables["targets"]}))("$kl"), 0
        ),
        7: lambda s: s.solved("abs($loss - $entropy) < 1e-9"),
    },
    "two-models": {
        1: "$model_wrong_a == 1 and $model_wrong_b == 1",
        2: lambda s: (true_shares(model(s, 0)) < true_shares(model(s, 1))).all(),
        3: lambda s: (
            all(model(s, side)("$row_share_3 > 0.5") for side in (0, 1))
            and near([true_shares(model(s, side))[2] for side in (0, 1)], [0.1, 0.3])
        ),
        4: lambda s: near(true_shares(s), [0.4, 0.4, 0.1]),
        5: lambda s: (true_shares(s) > true_shares(s.before)).all() and s("$wrong") == 1,
        6: lambda s: s.solved("$loss") < s("$loss") / 2 and seen(s.name, 1)("$model_loss_b") > 0.63,
    },
    "bce": {
        1: "abs($loss + ln($output)) < 1e-9",
        2: "abs($loss + ln(1 - $output)) < 1e-9",
        3: "$divisor == 6 and abs($loss - $total / 6) < 1e-9",
        4: "abs($output - 1 / (1 + exp(-$prediction))) < 1e-9",
        5: lambda s: near(*(model(s, side).facts.evaluation.row_losses for side in (0, 1))),
        6: "abs($loss + ln(1 - $output)) < 1e-9",
    },
    "soft-labels": {
        1: "abs($loss + 0.7 * ln($output) + 0.3 * ln(1 - $output)) < 1e-9",
        2: lambda s: near(lowest_at(s), s("$target")),
        3: "abs($loss + 0.7 * ln(0.7) + 0.3 * ln(0.3)) < 1e-9",
        4: lambda s: near(lowest_at(s), 0.2),
        5: lambda s: near(lowest_at(s), s("$target")),
        6: lambda s: near(lowest_at(s), 0.4) and s.solved("$prediction == $target"),
    },
    "slow-learning": {
        1: "$target == 0 and $output * (1 - $output) < 0.02",
        2: "abs($gradient - 2 * $output^2 * (1 - $output)) < 1e-9 and $gradient < 0.04",
        3: lambda s: (
            near(s("$gradient"), s("$output")) and s("$gradient") > 25 * s.before("$gradient")
        ),
        4: lambda s: (
            s("$right_from_a == 17 and $right_from_b == 117")
            and s.runs[1].losses[50] > 0.9 * s.runs[1].losses[0]
            and s.runs[0].losses[50] < 0.1 * s.runs[0].losses[0]
        ),
        5: "abs($gradient) < 0.01 and $output_1_2 > 0.9",
        6: "abs($gradient) > 0.99",
        7: lambda s: s("$gradient") < 0.01 and near(s.with_cell(4)("$gradient"), 0.0347, 1e-4),
    },
    "sigmoid-or-softmax": {
        1: lambda s: (
            s("$probability > 0.9") and (sigmoid(s.scene.predictions.values) > 0.5).sum() == 1
        ),
        2: lambda s: (
            s("abs($probability - 0.5) < 0.01")
            and (sigmoid(s.scene.predictions.values) > 0.9).sum() == 2
        ),
        3: "abs($loss - 2 * ln(2)) < 1e-6",
        4: lambda s: (
            s("$loss") < 0.1
            and s.showing(s.scene.with_tables(seen(s.name, 3).scene.tables))("$loss") < 1e-3
        ),
        5: "$target_2_2 == 1 and $target_2_3 == 1",
    },
    "imbalance": {
        1: "$wrong == 1 and abs($row_share - 0.85) < 0.005",
        2: "$row_share < 0.5 and $divisor == 39 + 1",
        3: "abs($recall_a - 0.5) < 0.1 and $accuracy_a > 0.9",
        4: lambda s: (
            near(s("$row_loss"), 8 * seen(s.name, 2)("$row_loss")) and s("$row_share > 0.5")
        ),
        5: lambda s: (
            s("$recall_b > $recall_a + 0.2 and $accuracy_b < $accuracy_a")
            and s.runs[1].recall(0, 200) < s.runs[0].recall(0, 200)
        ),
        6: lambda s: (
            reads(s, "focal", 0.9)[0] < 0.002
            and reads(s, "focal", 0.1)[0] > 0.8 * reads(s, "bce", 0.1)[0]
        ),
        7: lambda s: (
            s("$recall_b > $recall_a + 0.2") and s("$recall_a") == seen(s.name, 5)("$recall_a")
        ),
        8: "abs($loss + (1 - $output)^2 * ln($output)) < 1e-9",
    },
    "optimisers": {
        1: lambda s: (np.diff(s.runs[0].losses) < 0).all() and s("$training_loss_a") < 0.1,
        2: lambda s: (np.diff(s.runs[0].losses) < 0).all(),
        3: lambda s: (
            s("$training_loss_b < $training_loss_c and $training_loss_a > 1")
            and reversals(s.runs[2]) > 0.9 > 0.1 > reversals(s.runs[1])
        ),
        4: lambda s: (np.diff(s.runs[0].losses[3:]) > 0).all() and reversals(s.runs[0]) == 1,
        5: "$rate_a == $rate_b and $training_loss_b < $training_loss_a / 10",
        6: "$right_from_b < $right_from_a / 5",
        7: lambda s: (
            s.with_run(rate=0.25)("$training_loss_a")
            < 0.1
            < s.with_run(rate=0.32)("$training_loss_a")
        ),
    },
    "temperature": {
        1: "$temperature == 1",
        2: lambda s: (
            s("$probability") < s.before("$probability") and s.scene.tables == s.before.scene.tables
        ),
        3: "$probability > 0.95",
        4: "$target > 0.95 and abs($loss - $forward_kl) < 1e-9",
        5: "$target_1_2 > 0.2 and $target_1_2 > 3 * $target_1_3",
        6: lambda s: (
            s("$forward_kl") < seen(s.name, 7)("$forward_kl") and s("$target_1_1 == $target_1_2")
        ),
        7: lambda s: s("$reverse_kl") < s.before("$reverse_kl") and s("$probability > 0.95"),
        8: lambda s: s.solved("$probability_1_1 > $probability_1_2"),
    },
    "overflow": {
        1: lambda s: np.finfo(np.float16).max == 65504 and s("abs($rounded_loss - $loss) < 0.002"),
        2: lambda s: (
            math.isnan(s.facts.value("rounded_loss"))
            and 88 < math.log(np.finfo(np.float32).max) < 89
        ),
        3: lambda s: math.isnan(s.facts.value("rounded_loss")) and s("$loss < 1"),
        4: lambda s: near(s("$rounded_loss"), s.before("$loss"), 0.002),
        5: lambda s: math.isinf(s.facts.value("rounded_loss")) and near(s("$loss"), 20, 0.01),
        6: lambda s: math.isnan(s.facts.value("rounded_loss")),
    },
    "gaussian": {
        1: "abs($likelihood - exp(-$error^2 / 2) / sqrt(2 * pi)) < 1e-9",
        2: lambda s: near(lowest_at(s, 20.5, 22.5), s("$prediction")),
        3: "abs($loss - $error^2 / 2 - 0.92) < 0.005",
        4: "$likelihood < 0.005",
        5: lambda s: (
            s("$loss") < s.before("$loss")
            and s.with_cell(23)("$loss") > s.before.with_cell(23)("$loss")
        ),
        6: lambda s: (
            s.solved.scene.tables["variance"].value((0, 0)) == s("$error^2")
            and near(s.solved.facts.evaluation.gradient(key="variance"), 0)
        ),
    },
    "decision-boundaries": {
        1: "$accuracy_a == 1",
        2: "$row_loss_1 == 0 and abs($row_loss_2 - (1 - $prediction_2)) < 1e-9",
        3: lambda s: reads(s, "hinge", 2) == (0, 0) and reads(s, "soft_margin", 3)[1] < 0,
        4: lambda s: (
            s("$training_loss_a == 0 and $training_loss_b > 0 and $accuracy_b == 1")
            and size(s.runs[1]) > size(s.runs[1], -10)
        ),
        5: "$accuracy_a < 0.7 and $accuracy_b == 1",
        6: lambda s: (s.runs[0].path[1] != s.runs[0].path[0]).all(),
        7: lambda s: s.runs[0].learner.network.sizes == (1, 1, 1),
        8: lambda s: not s.solved.facts.evaluation.gradient().any(),
    },
    "overfitting": {
        1: lambda s: (
            s.scene.pages.training.recipe.wrong_labels > 0 < len(s.runs[0].learner.data.held)
        ),
        2: "$accuracy_a > 0.97 and $validation_accuracy_a < $accuracy_a - 0.04",
        3: lambda s: (
            s("$best_step_a < 300 and $training_loss_a < 0.1")
            and s("$validation_loss_a") > 2 * s.runs[0].held_losses.min()
        ),
        4: lambda s: (
            s("$validation_loss_a") > 2 * s.runs[0].held_losses.min()
            and 0 < s.runs[0].held_qualities.max() - s("$validation_accuracy_a") < 0.12
        ),
        5: lambda s: (
            s("$validation_loss_b < $validation_loss_a / 2")
            and size(s.runs[1]) < size(s.runs[0]) / 2
        ),
        6: lambda s: near(lowest_at(s, 0, 4.9), math.log(9), 0.03) and s("$gradient > 0"),
        7: lambda s: (
            s.solved("$training_loss_a") > s("$training_loss_a")
            and s.with_run(weight_decay=0.02)("$validation_loss_a > 0.4 and $training_loss_a > 0.3")
        ),
    },
    "landscapes": {
        1: "$parameters_a == 2 * 6 + 6 + 6 * 2 + 2 and $accuracy_a > 0.98",
        2: lambda s: s.runs[0].path_plane.shadow(s.runs[0].path)[1] > 0.9,
        3: lambda s: s.scene == s.before.scene,
        4: lambda s: random_share(s.runs[0]) < 0.3,
        5: "$batch_size_a < $points_a / 20",
        6: lambda s: (
            (np.diff(s.runs[1].losses) > 0).mean() > 0.2
            and s.runs[1].losses[-1] < s.runs[1].losses[0] / 3
        ),
        7: "$points_a / $batch_size_a == 25",
    },
    "language-models": {
        1: "abs($loss + ln($probability)) < 1e-9",
        2: lambda s: (
            near(s.facts.evaluation.row_losses, math.log(6)) and round(math.log(50257), 1) == 10.8
        ),
        3: lambda s: (
            (s.facts.evaluation.row_losses < math.log(6)).all()
            and s.facts.evaluation.row_losses.argmin() == 4
        ),
        4: "$row_share > 0.5",
        5: "abs($perplexity - 2) < 0.001",
        6: "abs($perplexity - 1 / $probability) < 1e-9",
    },
    "embeddings": {
        1: "abs($loss - ($to_positive + 1 - $to_negative)) < 1e-5",
        2: lambda s: (
            np.vdot(s.facts.evaluation.gradient(key="partner"), s.scene.tables["partner"].values)
            > 0
            > np.vdot(
                s.facts.evaluation.gradient(key="negative"), s.scene.tables["negative"].values
            )
        ),
        3: "abs($loss - 1 + $cosine) < 1e-9",
        4: lambda s: (
            near(s("$loss"), s.before("$loss")) and 2 * s("$prediction") == s.before("$prediction")
        ),
        5: "$target_1_1 + $target_2_2 + $target_3_3 == 3 and $probability < 0.4",
        6: lambda s: s("$probability > 0.7") and s.scene.tables == s.before.scene.tables,
        7: lambda s: s.solved("$to_negative > $to_positive + 1"),
    },
}


@pytest.mark.parametrize(("name", "number"), [(n, at) for n in CLAIMS for at in CLAIMS[n]])
def test_a_claim_holds(name, number):
    claim, step = CLAIMS[name][number], seen(name, number)
    assert step(claim) if isinstance(claim, str) else claim(step)


def test_every_step_that_compares_has_a_claim():
    def compares(step):
        explanation = step.exercise.explanation if step.exercise else ""
        return COMPARING.search(f"{step.headline} {step.caption} {explanation}")

    assert [p for p in PLACES if compares(seen(*p).step) and p[1] not in CLAIMS[p[0]]] == []
