"""Tensors of many axes in the window: their axis, wide rows and pixels."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lossviz
from lossviz.analysis.pictures.pixels import images_of, pooled
from lossviz.scene import structure
from lossviz.text.numbers import fixed
from tests.cases import assert_close, scene_of
from tests.driver import CTRL, LEFT, PLAIN, SHIFT, Key

RANDOM = np.random.default_rng(0)
IMAGE, MASK = RANDOM.normal(size=(2, 3, 6, 9)), RANDOM.integers(3, size=(2, 6, 9))
WIDE, TOKENS = RANDOM.normal(size=(4, 60)).round(2), np.array([41, 7, 59, 0])


def on_screen(app, table="predictions", count=4):
    return [app[table].horizontalHeader().logicalIndex(place) for place in range(count)]


def wanted_order(row):
    return [*dict.fromkeys([TOKENS[row], *np.argsort(-WIDE[row], kind="stable")])][:4]


def click_pixel(app, y, x):
    plot = app["pixels"]
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, plot.position_of((x, -y)).toPoint())
    app.settle()


def test_rows_show_their_index_and_the_size_is_the_tensors(launch):
    app = launch("cross_entropy", IMAGE, MASK)
    assert app["predictions"].model().headerData(64, Qt.Orientation.Vertical, 0) == "[1, 1, 1]"
    assert app["tables_size"].text() == "2 × 3 × 6 × 9"
    flat = launch("mse", [1, 2], [1, 2])
    assert flat["targets"].model().headerData(1, Qt.Orientation.Vertical, 0) == "2 [1]"
    assert not flat["class_axis"].isVisible()


def test_the_class_axis_can_be_chosen_and_undone(launch):
    z, y = RANDOM.normal(size=(2, 3, 3)), RANDOM.integers(3, size=(2, 3))
    app = launch("cross_entropy", z, y)
    app.choose("class_axis", 2)
    assert app.loss == fixed(lossviz.evaluate("cross_entropy", z, y, class_axis=2).value)
    app.choose("class_axis", 0)
    assert ("does not fit" in app.status, app["class_axis"].currentData()) == (True, 2)
    app.trigger("undo")
    assert app.loss == fixed(lossviz.evaluate("cross_entropy", z, y).value)


def test_two_pasted_tensors_open_through_the_preview(app):
    app.paste("predictions", 0, 0, f"logits {IMAGE.tolist()}\nlabels {MASK.tolist()}")
    app.answer("Use these numbers")
    assert app.loss == fixed(lossviz.evaluate("cross_entropy", IMAGE, MASK).value)


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_the_picture_is_each_pixels_loss_and_a_click_selects_one(launch, size):
    app = launch("cross_entropy", IMAGE, MASK, size=size)
    losses = lossviz.evaluate("cross_entropy", IMAGE, MASK, reduction="none").value
    worst = np.unravel_index(losses.argmax(), losses.shape)
    assert app["pixels"].selected == worst[1:]
    app.click("image_previous" if worst[0] else "image_next")
    image = 1 - worst[0]
    assert_close(app["pixels"].values, losses[image])
    for y, x in ((0, 0), (5, 8), (2, 7)):
        click_pixel(app, y, x)
        assert app.state.selected == (54 * image + 9 * y + x, MASK[image, y, x])
    app.press(Key.Key_Down)
    row, column = app.state.selected
    app.enter("predictions", row, column, "-30")
    assert app["pixels"].values.argmax() == 9 * 3 + 7


def test_a_pixel_of_a_mask_is_a_cell(launch):
    app = launch("bce_with_logits", IMAGE[:, 0], MASK > 0)
    click_pixel(app, 4, 6)
    assert (app.state.selected[0] % 6, app.state.selected[1]) == (4, 6)


def test_a_removed_or_ignored_pixel_is_blank(launch):
    scene = structure.remove_rows(scene_of("cross_entropy", IMAGE, MASK, ignore_index=2), [10])
    app = launch(scene)
    wanted = MASK[0] == 2
    wanted[1, 1] = True
    assert (np.isnan(app["pixels"].values) == wanted).all()
    click_pixel(app, 1, 2)
    click_pixel(app, 1, 1)
    assert app.document.scene.labels.short_row(app.state.selected[0]) == "[0, 1, 2]"


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ((2, 3, 6, 9), (6, 9)),
        ((2, 6, 9, 3), (6, 9)),
        ((2, 1, 4, 6, 9), (6, 9)),
        ((2, 6, 9), (6, 9)),
        ((20, 30, 3), (20, 30)),
        ((20, 30), (20, 30)),
        ((100, 10), None),
        ((4, 4), None),
        ((2, 50, 2), None),
    ],
)
def test_which_tables_are_images(shape, size):
    images = images_of(scene_of("mse", np.zeros(shape), np.zeros(shape)))
    assert (images and (images.height, images.width)) == size


def test_a_shrunken_image_keeps_its_worst_pixel():
    values = np.zeros((100, 70))
    values[99, 31], values[0, 0] = 5, np.nan
    shown, step = pooled(values, 30)
    assert (shown.shape, shown[99 // step, 31 // step], shown[0, 0]) == ((25, 18), 5, 0)


def test_a_wide_row_has_its_target_and_likeliest_classes_first(launch):
    app = launch("cross_entropy", WIDE, TOKENS, size=(1920, 1080))
    assert on_screen(app) == on_screen(app, "gradient") == wanted_order(0)
    app.click("picture_next")
    assert on_screen(app) == wanted_order(1)
    app.show_working()
    names = next(grid.row_labels for grid in app["working"].blocks if grid.row_labels)
    assert names == [f"class {each}" for each in wanted_order(1)[:3]]
    app.choose("loss", "mse")
    assert on_screen(app, count=60) == [*range(60)]


def test_a_clicked_cell_stays_put_and_takes_the_edit(launch):
    app = launch("cross_entropy", WIDE, TOKENS, size=(1920, 1080))
    column = on_screen(app)[1]
    app.click_cell("predictions", 2, column)
    assert on_screen(app)[:2] == [TOKENS[2], column]
    app.enter("predictions", 2, column, "9")
    assert app.document.scene.predictions.value((2, column)) == 9


def test_blocks_follow_the_screen_and_whole_rows_their_own_order(launch):
    app = launch("cross_entropy", WIDE, TOKENS, size=(1920, 1080))
    first, second, *_ = on_screen(app)
    app.click_cell("predictions", 0, first)
    app.click_cell("predictions", 1, second, SHIFT)
    app.press(Key.Key_C, CTRL)
    copied = lossviz.parse_table(QApplication.clipboard().text()).values
    assert_close(copied, WIDE[:2, [first, second]])
    app.press(Key.Key_Delete)
    assert np.isnan(app.document.scene.predictions.values).sum() == 4
    app.press(Key.Key_V, CTRL)
    assert_close(app.document.scene.predictions.values, WIDE)
    app.press(Key.Key_A, CTRL)
    app.press(Key.Key_C, CTRL)
    assert_close(lossviz.parse_table(QApplication.clipboard().text()).values, WIDE)


def test_the_worst_token_is_one_click_away_by_name(launch):
    logits, names = np.tile(WIDE, (3, 1)), [f" word{n}" for n in range(12)]
    logits[9, TOKENS[1]] = -20
    app = launch("cross_entropy", logits, np.tile(TOKENS, 3), row_names=names)
    app.trigger("diagnose")
    app.click_cell("row_list", 0, 0)
    assert app["picture_rows"].text() == "word9"


def test_arrow_keys_go_from_one_rows_target_to_the_next(launch):
    app = launch("cross_entropy", WIDE, TOKENS, size=(1920, 1080))
    app.click_cell("predictions", 0, TOKENS[0])
    app.press(Key.Key_Down)
    assert (app.state.selected, on_screen(app)) == ((1, TOKENS[1]), wanted_order(1))
    assert app["predictions"].current == (1, TOKENS[1])
    app["predictions"].selectRow(2)
    assert on_screen(app) == on_screen(app, "gradient")


def test_a_void_label_can_be_ignored_with_a_click(launch):
    mask = np.where(MASK == 2, 255, MASK)
    app = launch("cross_entropy", IMAGE, mask)
    app.click("fix")
    assert app.loss == fixed(lossviz.evaluate("cross_entropy", IMAGE, mask, ignore_index=255).value)
