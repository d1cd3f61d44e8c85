import math

import pytest

from lossviz.text.numbers import brief, exact, fixed, read_number
from lossviz.text.ticks import linear_ticks, log_ticks


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.97590451, "0.9759"),
        (-0.0, "0.0000"),
        (1e-4, "0.0001"),
        (9e-5, "9.0000e-05"),
        (1e9, "1.0000e+09"),
    ],
)
def test_the_loss_has_four_decimals(value, text):
    assert fixed(value) == text


@pytest.mark.parametrize(
    ("value", "text"), [(100, "100"), (0, "0"), (-0.5, "−0.5"), (2e-10, "2e−10")]
)
def test_brief_drops_only_trailing_zeros(value, text):
    assert brief(value) == text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("−1.5", -1.5),
        ("０．５", 0.5),
        ("0。5", 0.5),
        ("0,5", 0.5),
        ("0,250", 0.25),
        ("1/4", 0.25),
        ("75%", 0.75),
        ("-inf", -math.inf),
        ("1e−3", 1e-3),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert read_number(text) == value
    assert read_number(exact(value)) == value


@pytest.mark.parametrize(
    "text", ["cat", "1,250", "1_0", "1/0", "10²", "1½", "1 2", "=1+1", "inf/inf"]
)
def test_what_is_not_surely_one_number_is_not_read(text):
    assert read_number(text) is None


@pytest.mark.parametrize("span", [(-4, 4), (1e6, 1e6 + 1e-3), (1e-9, 3e-9), (-1e150, 1e150)])
def test_tick_labels_tell_the_ticks_apart(span):
    ticks = linear_ticks(*span, 6)
    assert len(ticks) >= 2
    assert [read_number(text) for _, text in ticks] == pytest.approx(
        [v for v, _ in ticks], rel=1e-12
    )


def test_log_ticks_are_powers_of_ten():
    assert [text for _, text in log_ticks(0.005, 200, 6)] == ["0.01", "0.1", "1", "10", "100"]
