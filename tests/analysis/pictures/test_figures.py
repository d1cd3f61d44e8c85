"""What each picture says, and that its handles do what they show."""

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.pictures.figures import VIEWS, figure_of
from lossviz.analysis.pictures.frames import Frames
from lossviz.analysis.pictures.marks import Area, Handle, Square, Tag, Tiles, grid_columns
from lossviz.analysis.pictures.subject import Subject
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.presentation import Picture
from lossviz.scene.arguments import example_scene
from lossviz.scene.table import Table
from tests.cases import assert_close, random_scene, refusal, scene_of, varied_scenes

EXAMPLES = {name: example_scene(name, loss.example) for name, loss in LOSSES.items()}
VARIED = {name: scene for name, scene in varied_scenes().items() if not refusal(scene)}


def drawn(scene, cell=(0, 0), frames=None, room=(44, 38)):
    return figure_of(Subject(Evaluation(scene), cell, room, frames or Frames()))


def marks_of(figure, kind):
    marks = (mark for pane in figure.panes for mark in (*pane.backdrop, *pane.marks))
    return [mark for mark in marks if isinstance(mark, kind)]


def words(scene, **how):
    figure = drawn(scene, **how)
    texts = {mark.text for mark in marks_of(figure, Tag | Square | Handle)}
    return texts | {title for pane in figure.panes for title in (pane.title, pane.x.title)}


def test_every_kind_of_picture_has_a_view_and_a_loss():
    assert set(VIEWS) == set(Picture) == {loss.picture for loss in LOSSES.values()}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_table_can_be_changed_in_the_picture(name):
    scene = EXAMPLES[name]
    assert {mark.key for mark in marks_of(drawn(scene), Handle | Tiles)} >= set(scene.roles)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_handle_follows_the_mouse_and_its_arrow_lowers_the_loss(name):
    scene, frames = EXAMPLES[name], Frames()
    figure = drawn(scene, frames=frames)
    frames.is_dragging, pulled = True, len(marks_of(figure, Tiles))
    for place, pane in enumerate(figure.panes):
        sizes = np.array([np.ptp(pane.x.span), np.ptp(pane.y.span)])
        for handle in pane.marks:
            if not isinstance(handle, Handle) or np.hypot(*handle.pull) < 1e-6:
                continue
            is_count = scene.kind(handle.key).plural.template == "counts"
            way = handle.pull / np.hypot(*handle.pull)
            goal = handle.at + way * (1 if is_count else 0.03 * sizes[np.abs(way).argmax()])
            moved = handle.move(scene, *goal)
            if moved == scene:  # it is at the end of its range
                continue
            assert Evaluation(moved).value < Evaluation(scene).value
            after = drawn(moved, frames=frames).panes[place].marks
            twin = next(
                each for each in after if isinstance(each, Handle) and each[2:6] == handle[2:6]
            )
            assert abs((twin.at - goal) @ way) < 0.02 * sizes[np.abs(way).argmax()]
            pulled += 1
    assert pulled


@pytest.mark.parametrize("name", VARIED)
def test_a_handle_put_back_where_it_is_keeps_the_loss(name):
    scene = VARIED[name]
    figure, before = drawn(scene, (1, 0)), Evaluation(scene).value
    assert 1 in figure.rows
    for handle in marks_of(figure, Handle):
        if handle.key == "predictions" and handle.cells and np.isfinite(handle.at).all():
            if scene.predictions.value(handle.cells[0]) < scene.kind(handle.key).limits[0]:
                continue  # a drag stays in the domain
            after = Evaluation(handle.move(scene, *handle.at)).value
            assert after == pytest.approx(before, rel=0.03, abs=0.02)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("number", [0, 1e-320, 1e9, -1e308, 1e300, np.inf, -np.inf])
def test_any_number_that_has_a_loss_has_a_finite_frame(name, number):
    example, tried = EXAMPLES[name], 0
    for key, table in example.tables.items():
        for changed in (
            table.with_cells({(0, 0): number}),
            Table(np.full(table.shape, float(number))),
        ):
            scene = example.with_tables({key: changed})
            for pane in drawn(example if refusal(scene) else scene).panes:
                for low, high in (pane.x.span, pane.y.span):
                    assert -1e151 < low < high < 1e151
                    tried += 1
    assert tried


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        (scene_of("mse", [0, 2.5], [2, 2]), {"2² = 4", "0.5² = 0.25", "prediction", "target"}),
        (scene_of("mse", [0, 1], [2, 2], weight=[3, 1]), {"2² = 4 × weight 3"}),
        (scene_of("rmse", [0, 0], [3, 4]), {"side 3.54"}),
        (scene_of("huber", [0, 0], [0.5, 4], delta=2), {"costs 0.125", "costs 6", "threshold 2"}),
        (scene_of("cross_entropy", [[2, 0.5, -1]], [1]), {"0.79", "0.18", "0.04", "costs 1.74"}),
        (scene_of("cross_entropy", [[0, 0]], [1], weight=[1, 2]), {"costs 0.693 × weight 2"}),
        (scene_of("cross_entropy", [[0, 0], [0, 1]], [-100, 1]), {"ignored"}),
        (scene_of("cross_entropy", [[0, 1000]], [0]), {"costs 1000"}),
        (
            scene_of("cross_entropy", [[0, 0]], [[0.8, 0.2]]),
            {"entropy of the target 0.5", "KL divergence 0.193", "together: cross-entropy 0.693"},
        ),
        (scene_of("bce", [0.8, 0.1], [0, 0]), {"row 1 [0] costs 1.61", "0.105"}),
        (scene_of("focal", [0], [1]), {"row 1 [0] costs 0.0433", "BCE"}),
        (scene_of("hinge", [0.3, 0.4], [1, -1]), {"costs 0.7", "costs 1.4", "y = −1"}),
        (scene_of("multilabel_margin", [[0.8, 0.6, 1.2]], [[0, 2, -1]]), {"short by 0.8 + 0.4"}),
        (scene_of("gaussian_nll", [0.5], [2], [1], full=True), {"row 1 [0] costs −ln 0.13 = 2.04"}),
        (scene_of("poisson_nll", [0], [2]), {"row 1 [0] costs −ln 0.184 − 0.693 = 1", "rate 1"}),
        (scene_of("triplet_margin", [[0, 0, 0]], [[2, 1, 2]], [[0, 2, 0]]), {"short by 2"}),
        (scene_of("triplet_margin", [[0, 0]], [[2, 1]], [[0, 2]], p=1), {"short by 2"}),
        (scene_of("triplet_margin", [[0, 0]], [[2, 0]], [[3, 0]], swap=True), {"short by 2"}),
        (scene_of("cosine_embedding", [[1, 0, 1]], [[0, 1, 1]], [1]), {"60°, cos = 0.5"}),
        (scene_of("dice", [[0.5, 1]], [[1, 0]]), {"prediction: 1.5", "target: 1", "overlap: 0.5"}),
    ],
    ids=lambda each: getattr(each, "loss", ""),
)
def test_the_numbers_in_a_picture(scene, expected):
    assert expected - words(scene) == set()


def test_a_long_vector_is_dragged_within_the_plane_and_its_distances_are_true():
    scene = random_scene("triplet_margin", (1, 50))
    handles = [each for each in marks_of(drawn(scene), Handle) if each.cells]
    a, b, c = (scene.tables[key].values[0] for key in scene.roles)
    assert_close(np.hypot(*np.subtract(handles[1].at, handles[2].at)), np.linalg.norm(b - c))
    moved = handles[0].move(scene, *np.add(handles[0].at, (3, 4))).predictions.values[0]
    assert np.linalg.norm(moved - a) == pytest.approx(5, rel=1e-3)
    assert np.linalg.svd([moved - a, b - a, c - a])[1][2] < 1e-3


def test_a_large_table_shows_the_rows_around_the_selection_and_the_rest_of_the_row_adds_up():
    assert 777 in (rows := drawn(random_scene("mse", (1000, 1)), (777, 0)).rows)
    assert 1 < len(rows) < 10
    scene = random_scene("cross_entropy", (50, 1000))
    figure = drawn(scene, (40, 123))
    cells = {cell for each in marks_of(figure, Handle) for cell in each.cells}
    assert {(40, 123), (40, scene.tables["targets"].value((40, 0)))} <= cells
    bars = [each for each in marks_of(figure, Area) if each.colour == "prediction"]
    assert sum(each.points[:, 1].max() for each in bars) == pytest.approx(1)


def test_a_soft_target_is_dragged_with_its_sum_kept():
    scene = scene_of("cross_entropy", [[0, 0, 0]], [[0.6, 0.3, 0.1]])
    handle = next(each for each in marks_of(drawn(scene), Handle) if each.key == "targets")
    assert_close(handle.move(scene, 0, 0.2).tables["targets"].values, [[0.2, 0.6, 0.2]])


def test_a_frame_stays_until_a_value_leaves_it_and_always_during_a_drag():
    frames = Frames()
    first = frames.span("x", [0, 10])
    assert frames.span("x", [1, 8]) == first
    frames.is_dragging = True
    assert frames.span("x", [0, 50]) == first
    frames.is_dragging = False
    assert frames.span("x", [0, 50])[1] > 50


def test_panes_fill_the_room_that_there_is():
    assert [grid_columns(3, 1, room) for room in ((60, 20), (40, 40), (15, 60))] == [3, 2, 1]


def test_masks_show_how_their_sums_make_the_loss():
    masks = [[1, 0.5], [0, 0]], [[1, 0], [0, 0]]
    assert str(drawn(scene_of("dice", *masks)).note).endswith(": 1 − (2 × 1 + 1) / (2.5 + 1).")
    overlap = drawn(scene_of("dice", *masks, per_class=True)).panes[2]
    assert [text for _, text in overlap.x.ticks] == ["0", "0.33"]
