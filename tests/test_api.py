import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import lossviz
from tests.cases import assert_close

LOGITS = [[1.2, -0.4, 0.3], [-2.0, 0.7, 3.1]]


class Tensor:
    """Like a PyTorch tensor that requires a gradient, it refuses to become an array directly."""

    def __init__(self, values):
        self.numpy = lambda: np.array(values)
        self.detach = self.cpu = self.double = lambda: self

    def __array__(self, *_, **__):
        raise RuntimeError("requires grad")


def test_importing_loads_no_qt():
    code = "import lossviz, sys; print(any('PySide' in name for name in sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_tensors_and_lists_of_them_are_accepted():
    assert lossviz.evaluate("mse", Tensor([1, 3]), [Tensor(0), Tensor(0)]).value == 5


def test_the_callers_array_is_left_alone():
    predictions = np.zeros(2)
    lossviz.evaluate("mse", predictions, [1, 1])
    assert predictions.flags.writeable


@pytest.mark.parametrize(
    ("predictions", "targets"), [([[1], [3]], [1, 2]), ([1, 3], [[1], [2]]), ([1, 3], [1, 2])]
)
def test_a_column_and_a_vector_pair_row_by_row(predictions, targets):
    result = lossviz.evaluate("mse", predictions, targets, reduction="none")
    assert_close(result.value, np.reshape([0, 1], np.shape(predictions)))
    assert result.gradient.shape == np.shape(predictions)


def test_softmax_runs_along_a_vector():
    assert_close(lossviz.evaluate("l1", [0, 0], [1, 0], activation="softmax").value, 0.5)


def test_one_number_a_row_is_a_class_whatever_its_shape_or_type():
    values = {lossviz.evaluate("cross_entropy", LOGITS, y).value for y in ([0, 2], [[0.0], [2.0]])}
    assert len(values) == 1


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("msee", [1], [1]), {}, "no loss 'msee'"),
        (("mse", [1]), {}, "takes 2 tables"),
        (("mse", [1], [1]), {"delta": 1}, "no option 'delta'"),
        (("mse", [1], [1]), {"activation": "relu"}, "no activation 'relu'"),
        (("mse", [1], [1]), {"reduction": "avg"}, "'avg' is none of"),
        (("mse", [], []), {}, "no numbers"),
        (("mse", [[1], [1, 2]], [1]), {}, "rows of one length"),
        (("mse", ["a"], [1]), {}, "not a table of numbers"),
        (("mse", [1j], [1]), {}, "not a table of numbers"),
        (("mse", np.zeros((2, 2, 2)), [1]), {}, "is not that of the predictions"),
        (("mse", np.broadcast_to(0.0, (10**6, 10**6)), [1]), {}, "at most 60,000,000"),
        (("mse", np.ma.array([1, 2], mask=[0, 1]), [1, 2]), {}, "row 2 .1.: there is no number"),
        (("mse", [1, 2, 3], [1, 2]), {}, "3 rows of Predictions, but 2 rows of Targets"),
        (("mse", [[1, 2], [3, 4]], [1, 2]), {}, "2 columns of Predictions, but 1 column"),
        (("mse", [1, 2], [1, 2]), {"weight": [1]}, "1 weights do not fit 2"),
        (
            ("bce", [[0.5, 1.5]], [[0, 1]]),
            {},
            r"Predictions, row 1 .0., column 1: 1\.5 is not a prob",
        ),
        (("bce", [0.5], [2]), {}, "Targets, row 1 .0.: 2 is not a label"),
        (("bce", [0.5], [1]), {"activation": "log"}, "log turns it into"),
        (("bce", [[0.5], [0.5]], [[1], [1]]), {"weight": [1, 2]}, "do not fit"),
        (("mse", [-1], [1]), {"activation": "log"}, "has no logarithm"),
        (("cross_entropy", LOGITS, [0, 7]), {}, "Targets, row 2 .1.: class 7 does not exist"),
        (("cross_entropy", LOGITS, [0, 1]), {"label_smoothing": 1.1}, "at most 1"),
        (("cross_entropy", LOGITS, [0, 1]), {"weight": [1, 2]}, "3 classes but 2 weights"),
        (("cross_entropy", LOGITS, np.eye(3)[:2]), {"ignore_index": 0}, "needs class targets"),
        (("nll", LOGITS, np.eye(3)[:2]), {}, "one number per row"),
    ],
)
def test_bad_input_names_its_cause(arguments, options, cause):
    with pytest.raises(lossviz.InputError, match=cause) as raised:
        lossviz.evaluate(*arguments, **options)
    assert isinstance(raised.value, ValueError)


def test_landscape_has_a_row_for_each_y():
    heights = lossviz.landscape(
        "mse", [0, 0, 1], [0, 0, 0], cells=(0, 1), x=[1, 2, 3], y=[0, 1], reduction="sum"
    )
    assert_close(heights, [[2, 5, 10], [3, 6, 11]])


def test_landscape_takes_probabilities_as_they_are():
    tables = [[0.2, 0.3, 0.5]], [2]
    heights = lossviz.landscape(
        "categorical_cross_entropy", *tables, cells=((0, 0), (0, 1)), x=[0.9], y=[0.9]
    )
    assert_close(heights, [[np.log(2)]])


@pytest.mark.parametrize(
    ("cells", "x", "cause"),
    [
        (((0, 0), (0, 0)), [0.5], "two different"),
        (((0, 0), (5, 0)), [0.5], "two different"),
        (((0, 0), (0, 1)), [0.5, 1.5], r"1\.5 is not a probability"),
    ],
)
def test_landscape_refuses_bad_axes(cells, x, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        lossviz.landscape("bce", [[0.5, 0.5]], [[0, 1]], cells=cells, x=x, y=[0.5])


class Frame:
    """Like a DataFrame, it has named columns and becomes an array."""

    def __init__(self, **columns):
        self.columns, self._rows = list(columns), np.array(list(columns.values())).T

    def __array__(self, *_, **__):
        return self._rows


def test_tables_with_named_columns_pair_by_name():
    predictions = Frame(x=[1, 2], y=[10, 20])
    for targets in (Frame(y=[10, 21], x=[1, 2]), Frame(true_y=[10, 21], true_x=[1, 2])):
        result = lossviz.evaluate("mse", predictions, targets, weight=Frame(y=[1, 1], x=[0, 0]))
        assert_close(result.gradient, [[0, 0], [0, -1]])
    assert lossviz.evaluate("mse", predictions, Frame(a=[1, 2], b=[10, 21])).value == 0.25
    with pytest.raises(lossviz.InputError, match=r"\(y, z\) are not those of the predictions"):
        lossviz.evaluate("mse", predictions, Frame(y=[10, 20], z=[1, 2]))


def test_every_table_has_its_gradient_in_its_own_shape_and_labels_have_none():
    means, targets = [[1.0, 2.0], [0.0, 0.0]], [[0.0, 0.0], [0.0, 3.0]]
    _, by_target, by_variance = lossviz.evaluate("gaussian_nll", means, targets, [1, 1]).gradients
    assert_close(by_target, [[-0.25, -0.5], [0, 0.75]])
    assert_close(by_variance, [-3 / 8, -7 / 8])
    assert_close(lossviz.evaluate("gaussian_nll", means, targets, 1).gradients[2], -10 / 8)
    assert lossviz.evaluate("cross_entropy", means, [0, 1]).gradients[1] is None
    first, second, labels = lossviz.evaluate("margin_ranking", [0], [1], [1]).gradients
    assert (first.tolist(), second.tolist(), labels) == ([-1], [1], None)


def test_the_targets_gradient_of_rmse_survives_squares_that_overflow():
    assert_close(lossviz.evaluate("rmse", [1e200], [0]).gradients[1], [-1])


def test_a_result_prints_as_the_report_and_shows_as_a_table():
    result = lossviz.evaluate("cross_entropy", [[0.5, 0.5]], [[1, 1]], row_names=["<b>"])
    assert str(result).splitlines()[:3] == [
        "Predictions: logits, 1 × 2",
        "Targets: probabilities, 1 × 2",
        "Cross-entropy (logits): 1.3863",
    ]
    assert str(result).count("Advice: ") == len(result.advice) == 2
    assert "row &lt;b&gt;" in result._repr_html_()
    assert ">1.3863</td>" in result._repr_html_()


def test_export_needs_no_display_and_leaves_qt_and_pytorch_unloaded(tmp_path):
    code = (
        "import lossviz, sys\n"
        "lossviz.export(sys.argv[1], 'MSE', [[[1, 2]]], [[[0, 0]]])\n"
        "print({'PySide6', 'torch'} & set(sys.modules))\n"
    )
    assert without_a_display(code, tmp_path / "猫.png") == "set()"
    with Image.open(tmp_path / "猫.png") as image:
        assert image.size == (1920, 1080)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_show_without_a_display_points_to_export():
    code = "import lossviz\ntry: lossviz.show('mse', [1], [2])\nexcept RuntimeError as e: print(e)"
    assert "lossviz.export(" in without_a_display(code)


def without_a_display(code, *arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, env=environment, text=True).strip()


def test_export_says_why_it_cannot_write(tmp_path):
    with pytest.raises(lossviz.InputError, match=r"must end in \.png"):
        lossviz.export(tmp_path / "a.jpg", "mse", [1], [2])
