import numpy as np
import pandas as pd
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from tests.cases import assert_close, scene_of

LOGITS, ANIMALS = [[2.0, 0.5, -1.0], [0.0, 1.0, 3.0]], ["pig", "cat", "dog"]
VALUE = lossviz.evaluate("cross_entropy", LOGITS, [1, 2]).value


@pytest.mark.parametrize(
    "names",
    [
        ANIMALS,
        np.array(ANIMALS),
        dict(enumerate(ANIMALS)),
        {"0": "pig", "1": "cat", "2": "dog"},
        {"dog": 2, "pig": 0, "cat": 1},
    ],
    ids=str,
)
@pytest.mark.parametrize("labels", [["cat", "dog"], pd.Series(["Cat", "dog"]), [b"cat", b"dog"]])
def test_words_are_labels(names, labels):
    scene = scene_of("cross_entropy", LOGITS, labels, class_names=names)
    assert (Evaluation(scene).value, scene.class_names) == (VALUE, tuple(ANIMALS))


def test_a_frame_names_its_classes_and_rows():
    frame = pd.DataFrame(LOGITS, ["a.png", "b.png"], [f"logit_{name}" for name in ANIMALS])
    scene = scene_of("cross_entropy", frame, pd.Series(["dog", "cat"], ["b.png", "a.png"]))
    assert (scene.class_names, scene.row_names) == (tuple(ANIMALS), ("a.png", "b.png"))
    assert Evaluation(scene).value == VALUE


def test_a_frames_own_counters_are_no_names():
    scene = scene_of("cross_entropy", pd.DataFrame(LOGITS), pd.Series([1, 2]))
    assert (scene.class_names, scene.row_names) == ((), ())
    shuffled = pd.Series([1, 2], index=[1, 0])
    assert lossviz.evaluate("cross_entropy", pd.DataFrame(LOGITS), shuffled).value == VALUE


def test_numbered_columns_and_categories_say_which_class_a_label_is():
    frame = pd.DataFrame(LOGITS, columns=[7, 1, 2])
    assert lossviz.evaluate("cross_entropy", frame, [1, 2]).value == VALUE
    labels = pd.Series(pd.Categorical(["cat", "dog"], ANIMALS))
    assert lossviz.evaluate("cross_entropy", LOGITS, labels).value == VALUE


@pytest.mark.parametrize(("loss", "labels"), [("bce_with_logits", [1, 0]), ("hinge", [1, -1])])
def test_one_score_is_that_of_the_second_name(loss, labels):
    named = lossviz.evaluate(loss, [0.3, 2], ["spam", "ham"], class_names=["ham", "spam"])
    assert named.value == lossviz.evaluate(loss, [0.3, 2], labels).value


@pytest.mark.parametrize(
    ("labels", "options", "cause"),
    [
        (["dog", "cat"], {}, r"class_names=\['cat', 'dog'\]"),
        (["cat", "cow"], {"class_names": ANIMALS}, "row 2 .1.: “cow” is not the name"),
        (["cat", None], {"class_names": ANIMALS}, "row 2 .1.: there is no number"),
        ([0, 1], {"class_names": ANIMALS[:2]}, "2 names, for 3 columns"),
        ([0, 1], {"class_names": "abc"}, "must be a list"),
        ([0, 1], {"row_names": ANIMALS}, r"shape \(3,\)"),
        ([0, 9], {"row_names": ["a", "Paris"]}, "Targets, Paris: class 9"),
    ],
)
def test_names_that_do_not_fit_are_refused(labels, options, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        lossviz.evaluate("cross_entropy", LOGITS, labels, **options)


def test_a_padded_vocabulary_leaves_its_last_classes_unnamed():
    scene = scene_of("cross_entropy", np.zeros((1, 1024)), [0], class_names=["a"] * 1010)
    assert (scene.labels.column(1009), scene.labels.column(1010)) == ("a", "class 1010")


def test_tokens_and_images_are_named_beside_their_index():
    z, y = np.zeros((2, 4, 2)), np.zeros((2, 2))
    labels = scene_of("cross_entropy", z, y, row_names=[["a", "\n"], [" ", "x" * 99]]).labels
    assert [*map(labels.row, range(3))] == ["a [0, 0]", "\\n [0, 1]", "␣ [1, 0]"]
    assert len(labels.row(3)) < 50
    labels = scene_of("cross_entropy", z, y, row_names=["a.png", "b.png"]).labels
    assert labels.row(3) == "b.png [1, 1]"


def test_fit_takes_words_in_the_order_of_their_names_or_of_the_alphabet():
    def path(labels, **options):
        return lossviz.fit("cross_entropy", [0, 1, 2], labels, steps=3, **options).path

    assert_close(path(ANIMALS), path([2, 0, 1]))
    assert_close(path(ANIMALS, class_names=ANIMALS), path([0, 1, 2]))
    with pytest.raises(lossviz.InputError, match="row 3: “dog”"):
        path(ANIMALS, class_names=ANIMALS[:2])
