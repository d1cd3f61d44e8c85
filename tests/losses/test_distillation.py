import numpy as np
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape import simplex
from lossviz.analysis.landscape.divergences import rings
from lossviz.analysis.landscape.slices import Slice
from lossviz.files.report import Request, report
from tests.cases import assert_close, evaluation_of, random_scene, scene_of

INF = np.inf
STUDENT, TEACHER = [[0, 0.5, 1]], [[3, 2, -3]]
both_ways = pytest.mark.parametrize("reverse", [False, True])


def test_its_temperature_is_the_scenes_and_is_applied_once():
    scene = scene_of("distillation", STUDENT, TEACHER)
    assert list(scene.described_options()) == ["temperature", "reduction", "reverse"]
    assert (scene.temperature, scene.default_option("temperature")) == (2, 2)
    warm = Evaluation(scene.with_option("temperature", 5))
    assert (warm.scene.temperature, warm.problem.temperature) == (5, 1)


@pytest.mark.parametrize(
    ("student", "teacher", "value", "gradient"),
    [
        ([0, 0, -INF], [0, 0, -INF], 0, [0, 0, 0]),
        ([0, 0], [0, -INF], 4 * np.log(2), [-1, 1]),
        ([0, -INF], [0, 0], INF, [1, -1]),
        ([0, -INF], [0, -9000], INF, [0, 0]),
        ([1e300, 0], [0, 1e300], 2e300, [2, -2]),
        ([INF, 0], [INF, 5], 0, [0, 0]),
    ],
)
def test_extreme_logits_give_the_limit(student, teacher, value, gradient):
    forward = lossviz.evaluate("distillation", student, teacher)
    reverse = lossviz.evaluate("distillation", teacher, student, reverse=True)
    assert_close([forward.value, reverse.value], [value] * 2)
    assert_close([forward.gradient, reverse.gradients[1]], [gradient] * 2)
    assert not np.isnan([forward.gradients[1], reverse.gradient]).any()


def test_reverse_kl_pushes_infinitely_hard_off_what_the_teacher_rules_out():
    result = lossviz.evaluate("distillation", [0, 1, -INF], [0, -INF, 0], reverse=True)
    assert_close(result.gradient, [-INF, INF, 0])
    assert [each.code for each in result.advice] == ["infinite_loss", "pytorch_differs"]


def test_a_teacher_given_as_probabilities_draws_advice_that_mends_it():
    scene = scene_of("distillation", np.log([[0.7, 0.2, 0.1]]), [[0.7, 0.2, 0.1]])
    (advice,) = lossviz.evaluate("distillation", *(t.values for t in scene.tables.values())).advice
    assert_close(Evaluation(advice.fix.edit(scene)).value, 0)


@both_ways
def test_a_landscape_costs_the_same_at_any_width(reverse):
    narrow, wide = (
        Slice(
            Evaluation(random_scene("distillation", (2, width)).with_option("reverse", reverse)),
            [(0, 0), (0, 1)],
        )
        for width in (3, 1000)
    )
    assert wide.cost(10) == narrow.cost(10)


@both_ways
def test_the_triangle_moves_both_and_splits_the_loss(reverse):
    scene = scene_of("distillation", STUDENT, TEACHER, reverse=reverse, temperature=3)
    p, y = np.array([0.2, 0.5, 0.3]), np.array([0.7, 0.2, 0.1])
    assert simplex.has_distribution(scene)
    taught = simplex.move_target(scene, 0, *simplex.point_of(y))
    moved = Evaluation(simplex.move_prediction(taught, 0, *simplex.point_of(p)))
    parts, first = simplex.split(moved, 0), p if reverse else y
    assert_close([parts.predicted, parts.true], [p, y])
    assert_close([parts.entropy, 9 * parts.divergence], [-first @ np.log(first), moved.value])
    assert parts.is_reversed == reverse
    heights = simplex.Triangle(Evaluation(taught), 0).values(*simplex.point_of(p)[:, None])
    assert_close(heights, [moved.value])


def test_each_ring_holds_the_students_divergence_in_its_own_direction():
    tables = np.log([[0.5, 0.25, 0.25]]), np.log([[0.3, 0.4, 0.3]])
    both = rings(evaluation_of("distillation", *tables, temperature=1), 0)
    assert [ring.is_used for ring in both] == [True, False]
    for ring, reverse in zip(both, (False, True), strict=True):
        evaluation = evaluation_of("distillation", *tables, temperature=1, reverse=reverse)
        heights = simplex.Triangle(evaluation, 0).values(*ring.points.T)
        assert_close(ring.divergence, evaluation.value)
        assert_close(heights, np.full(len(heights), evaluation.value), rtol=0.02)


def test_only_the_reverse_ring_can_leave_the_triangle():
    forward, reverse = rings(evaluation_of("distillation", [[0, 0, 2]], [[1, 1, 0]]), 0)
    assert (np.isnan(forward.points).any(), np.isnan(reverse.points).any()) == (False, True)


def test_a_files_second_columns_are_the_teacher(tmp_path):
    (path := tmp_path / "logits.csv").write_text("a,b,c,d\n0.2,1.5,2.5,-1.1\n-0.7,0.3,0.1,1.9\n")
    value = lossviz.evaluate("distillation", [[0.2, 1.5], [-0.7, 0.3]], [[2.5, -1.1], [0.1, 1.9]])
    text = report(Request(path, "a,b", "c,d", "distillation"))
    assert "Teacher: c, d (logits, 2 × 2)" in text
    assert f"Distillation (logits): {value.value:.4f}" in text
