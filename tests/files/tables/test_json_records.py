import json

import numpy as np
import pytest

import lossviz
from lossviz.files.tables import json_records
from lossviz.files.tables.reading import sheets_in_file, sheets_in_text
from tests.cases import assert_close

RECORDS = [
    {"id": "a", "z": [0.5, 2], "ok": True, "more": {"p": 0.25}},
    {"id": "b", "z": [1.5], "ok": False, "more": None, "late": "3"},
]


def lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    "text",
    [
        lines(RECORDS),
        "\ufeff" + lines(RECORDS).replace("\n", "\r\n\r\n") + "\r\n",
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
)
def test_keys_are_columns(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8", newline="")
    for (sheet,) in (sheets_in_text(text), sheets_in_file(tmp_path / "a.txt")):
        assert sheet.columns == ("id", "z_0", "z_1", "ok", "more.p", "late")
        assert_close(sheet.values[:, 1:], [[0.5, 2, 1, 0.25, np.nan], [1.5, np.nan, 0, np.nan, 3]])
        assert sheet.texts[:, 0].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('{"p": NaN, "y": 1}\n{"p": -Infinity, "y": 0}', [[np.nan, 1], [-np.inf, 0]]),
        ('{"p": 0.5, "y": 1}', [[0.5, 1]]),
        ('{"p": {"0": 0.5, "1": 0.2}, "y": {"0": 1, "1": 0}}', [[0.5, 1], [0.2, 0]]),
        ('{"0": {"p": 0.5, "y": 1}, "1": {"p": 0.2, "y": 0}}', [[0.5, 1], [0.2, 0]]),
        ('{"z": [[1, 2]]}\n{"z": [[3, 4]]}', [[1, 2], [3, 4]]),
        ('{"y": 1, "p": 2}\n{"p": 4, "y": 3}', [[1, 2], [3, 4]]),
    ],
)
def test_more_forms(text, values):
    assert_close(lossviz.parse_table(text).values, values)


def test_columns_may_appear_and_widen_late_in_a_long_text():
    text = lines([{"z": [n]} for n in range(50_000)] + [{"y": 7, "z": [1, 2]}])
    table = lossviz.parse_table(text)
    assert table.columns == ["z_0", "z_1", "y"]
    assert_close(table.values[-2:], [[49_999, np.nan, np.nan], [1, 2, 7]])


@pytest.mark.parametrize("good", [1, 2, 50_000])
@pytest.mark.parametrize("bad", ['{"p": 0.5', "7", "oops"])
def test_a_bad_line_is_named(good, bad):
    with pytest.raises(lossviz.InputError, match=f"Line {good + 1} "):
        lossviz.parse_table('{"p": 0.5}\n' * good + bad + '\n{"p": 0.5}')


def test_limits_hold(monkeypatch):
    with pytest.raises(lossviz.InputError, match="too deeply"):
        lossviz.parse_table('[{"a":' + "[" * 100_000)
    monkeypatch.setattr(json_records, "_block", None)  # refused before any column is built
    with pytest.raises(lossviz.InputError, match="at most 60,000,000"):
        lossviz.parse_table(lines({f"k{n}": 1} for n in range(8000)))
