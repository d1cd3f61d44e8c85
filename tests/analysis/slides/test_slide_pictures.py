import re
from dataclasses import replace

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.pictures.frames import Frames
from lossviz.analysis.pictures.marks import Area, Handle, Square, Tag
from lossviz.analysis.pictures.subject import Subject, rough
from lossviz.analysis.slides.catalogue import SLIDE_PICTURES
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from tests.cases import random_scene, scene_of
from tests.lessons.course import PLACES, seen

EXTREME = [
    scene_of("cross_entropy", [[1e300, -np.inf, 0], [-1e308, 1e308, 0]], [1, 0]),
    scene_of("cross_entropy", [[1, 2], [3, 4]], [-100, 1]),
    scene_of("cross_entropy", [[0.0]], [0]),
    scene_of("categorical_cross_entropy", [[0, 1], [0, 1]], [[1, 0], [0, 0]]),
    scene_of("mse", [1e300, 0], [-1e300, 0]),
    scene_of("bce", [0, 1], [1, 1]),
]


def drawn(name, scene, cell=(0, 0), is_hidden=False):
    subject = Subject(Evaluation(scene), cell, (40, 18), Frames(), (), True, is_hidden)
    return SLIDE_PICTURES[name].figure(subject)


def marks(figure, kind):
    return [
        m for pane in figure.panes for m in (*pane.backdrop, *pane.marks) if isinstance(m, kind)
    ]


def texts(figure):
    return [m.text for m in marks(figure, Tag | Square)] + [pane.title for pane in figure.panes]


@pytest.mark.parametrize("name", SLIDE_PICTURES)
def test_a_picture_draws_or_declines_any_scene_and_its_points_can_be_dragged(name):
    scenes = [example_scene(loss, kind.example) for loss, kind in LOSSES.items()]
    scenes += [random_scene(loss, (30, 4)) for loss in LOSSES] + EXTREME
    scenes.append(replace(scenes[0], pages=seen("two-models", 1).scene.pages))
    scenes.append(seen("decision-boundaries", 7).scene)
    figures = [(scene, drawn(name, scene)) for scene in scenes]
    assert any(figure for _, figure in figures)
    for scene, figure in ((s, f) for s, f in figures if f):
        assert np.isfinite([(pane.x.span, pane.y.span) for pane in figure.panes]).all()
        for handle in marks(figure, Handle):
            assert handle.pull == (0, 0)
            assert handle.move(scene, 0.4, 0.4).predictions.shape == scene.predictions.shape


@pytest.mark.parametrize(("name", "number"), PLACES)
def test_a_hidden_picture_does_not_write_the_loss(name, number):
    step = seen(name, number)
    for panel in set(step.step.panels) & set(SLIDE_PICTURES):
        words = texts(drawn(panel, step.scene, step.step.cell or (0, 0), is_hidden=True))
        given = {rough(v) for table in step.scene.tables.values() for v in table.values.flat}
        answer = rough(step("$loss"))
        assert answer in given or not [each for each in words if answer in each.split()]


def test_the_minimum_is_marked_between_the_samples_and_at_a_corner():
    assert "minimum at 0.37" in texts(drawn("loss_curve", scene_of("bce", [0.9], [0.37])))
    assert "minimum at 1.23" in texts(drawn("loss_curve", scene_of("l1", [4], [1.23])))


def test_the_areas_are_the_entropy_and_the_cross_entropy():
    step = seen("distributions", 4)
    for name, fact in (("entropy", "$entropy"), ("cross_entropy", "$loss")):
        areas = [m for m in drawn(name, step.scene).panes[1].marks if isinstance(m, Area)]
        assert sum(np.ptp(each.points, axis=0).prod() for each in areas) == pytest.approx(
            step(fact)
        )


def test_the_curve_of_surprise_leaves_through_the_top_of_any_frame():
    for share in (0.5, 1e-3, 1e-30):
        scene = scene_of("categorical_cross_entropy", [[share, 1 - share]], [0])
        (pane,) = drawn("surprise", scene).panes
        assert pane.backdrop[0].points[:, 1].max() == pytest.approx(pane.y.span[1])
        assert pane.y.span[1] > -np.log(share)


def test_the_slopes_of_backpropagation_multiply_to_the_gradient():
    step = seen("decision-boundaries", 7)
    (line,) = (each for each in texts(drawn("backpropagation", step.scene)) if "gradient" in each)
    *factors, gradient = map(float, re.findall(r"-?[\d.]+", line.replace("−", "-")))
    first, second = step.runs[0].path[:2, 0]
    assert np.prod(factors) == pytest.approx(gradient, rel=0.01)
    assert gradient == pytest.approx((first - second) / step("$rate_a"), rel=0.01)


def test_raw_scores_are_not_headed_log_probabilities():
    raw, logs = ([[-1.2, value]] for value in (2.6, -0.4))
    titles = [drawn("scores", scene_of("nll", z, [0])).panes[0].title for z in (raw, logs)]
    assert titles == ["raw scores", "log-probabilities"]
