"""From a file to its loss, as the command reads it."""

import json
import re
import shlex

import numpy as np
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.guess.choosing import guess
from lossviz.files.guess.reshaping import prepared
from lossviz.files.importing import side_by_side
from lossviz.files.report import Request, content_of, report
from lossviz.files.tables.reading import sheets_in_text
from lossviz.text.numbers import fixed
from tests.cases import REFERENCE, assert_close

CASES = [
    pytest.param(folder / case["id"], case, id=case["id"])
    for folder in (REFERENCE / "files", REFERENCE / "more_files")
    for case in json.loads((folder / "files.json").read_bytes())
]


def losses_in(text):
    return re.findall(r"(?m): (\d+\.\d{4})$", text)


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        return tmp_path / "a.csv"

    return write


@pytest.mark.parametrize(("path", "case"), CASES)
def test_a_file_gives_its_loss_or_a_question(path, case):
    try:
        outcome = sorted(losses_in(report(Request(path))))
    except lossviz.InputError as error:
        outcome = str(error)
    is_question = case.get("may_ask") and "--predictions" in outcome
    assert is_question or outcome == sorted(map(fixed, case["values"]))


@pytest.mark.parametrize(
    "name", ["excel-train-and-test.xlsx", "two-outcomes.csv", "pandas-classes-only.csv"]
)
def test_each_listed_reading_is_accepted_as_options(name):
    with pytest.raises(lossviz.InputError, match="Choose one of these") as raised:
        report(Request(path := REFERENCE / "more_files" / name))
    readings = [shlex.split(line)[1::2] for line in str(raised.value).splitlines()[1:]]
    losses = {losses_in(report(Request(path, *reading)))[0] for reading in readings}
    assert len(losses) == len(readings) > 0


def test_the_report_says_what_was_read_and_what_was_not(written):
    path = written("id,a,b,c,label\n1,0.2,0.3,0.5,3\n2,0.6,0.3,0.1,1\n")
    assert report(Request(path, loss="cross_entropy")).splitlines() == [
        "a.csv",
        "These are not used: id.",
        "",
        "The labels count from 1, so label 1 is class 0.",
        "Predictions: a, b, c (logits, 2 × 3)",
        "Targets: label (classes, 2 × 1)",
        "Cross-entropy (logits): 0.8966",
        "Advice: These rows are probabilities already. Another softmax flattens them, so the loss "
        "cannot reach 0. “Use log” would give 0.6020.",
    ]


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ({"predictions": "b"}, [0.5]),
        ({"targets": "b"}, [6.5]),
        ({"predictions": "a,b", "targets": "actual"}, [4, 0.5]),
        ({"predictions": "a..b", "targets": "actual", "loss": "l1"}, [2, 0.5]),
    ],
)
def test_options_name_the_columns(written, options, values):
    path = written("a,b,actual\n12.5,10.5,10.5\n28.5,31.5,30.5\n")
    assert losses_in(report(Request(path, **options)))[-len(values) :] == list(map(fixed, values))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"predictions": "c"}, "no “c” here. There are: a, b"),
        ({"predictions": "a,b", "targets": "b"}, "both"),
    ],
)
def test_options_that_name_nothing_are_refused(written, options, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        report(Request(written("a,b\n1.5,2\n3,4"), **options))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y_true,y_prob\n0,0.2\n1,\n1,0.7", "row 2 .1.: there is no number"),
        ("y_true,y_prob\n0,0.2\n1,1.2\n1,0.7\n0,0.1\n1,0.9", "1.2 is not a probability"),
        ("label,logit_0,logit_1\n0,2.5,0.5\n7,0.5,1.5\n1,0.5,2.5", "class 7 does not exist"),
        ("label,cat,dog\n" + "cat,0.9,0.1\ndog,0.2,0.8\n" * 3 + "dgo,0.3,0.7", "“dgo”"),
    ],
)
def test_a_faulty_cell_is_named_and_changes_no_reading(written, text, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        report(Request(written(text)))


def test_a_picture_needs_one_model():
    with pytest.raises(lossviz.InputError, match=r"several models.*\n.*forest_prob.*\n.*boost"):
        content_of(Request(REFERENCE / "files" / "two-classifiers.csv"))


def test_two_models_are_compared_class_by_class():
    text = "label,a_cat,a_dog,b_dog,b_cat\ncat,0.9,0.1,0.3,0.7\ndog,0.2,0.8,0.6,0.4"
    models = side_by_side(*guess(prepared(sheets_in_text(text))).pairings, None).pages.models
    assert models.class_names == ("cat", "dog")
    assert_close(models.sides[1].predictions.values, [[0.7, 0.3], [0.4, 0.6]])


def test_a_wide_file_sorted_by_its_labels():
    random = np.random.default_rng(0)
    logits, labels = (
        random.normal(size=(40, 3000)).round(3),
        np.sort(random.integers(3000, size=40)),
    )
    lines = [",".join([*(f"c{c}" for c in range(3000)), "label"])]
    lines += [",".join(map(str, [*row, label])) for row, label in zip(logits, labels, strict=True)]
    (pairing,), question = guess(prepared(sheets_in_text("\n".join(lines))))
    assert question is None
    expected = lossviz.evaluate("cross_entropy", logits, labels).value
    assert_close(Evaluation(pairing.scene()).value, expected)


def test_odd_tables_only_ever_raise_input_error(written):
    random = np.random.default_rng(0)
    names = ["", "id", "y", "label", "pred", "p_a", "p_b", "a", "b", "logit_0", "logit_1", "true_a"]
    pools = [
        ["0", "1"],
        ["a", "b"],
        ["0.5"],
        ["-100", "2", "1"],
        ["0.3", "", "inf", "-1e300"],
        ["-100"],
    ]
    reported = 0
    for _ in range(600):
        rows, width = random.integers(1, 7, size=2)
        columns = [random.choice(pools[random.integers(len(pools))], rows) for _ in range(width)]
        lines = [random.choice(names, width), *zip(*columns, strict=True)]
        try:
            reported += bool(report(Request(written("\n".join(map(",".join, lines))))))
        except lossviz.InputError:
            continue
    assert reported


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("model,y_true,y_pred\na,1,2\na,5,6\na,9,8\nb,1,3\nb,5,7\nb,9,7", [1, 4]),
        ("fold,y_true,y_pred\n0,1,2.5\n0,5,6.5\n0,9,7.5\n1,1,2.5\n1,5,3.5\n1,9,7.5", [2.25]),
        ("actual,ridge,baseline,y_pred\n1.5,2.5,5.5,1.5\n9.5,8.5,5.5,7.5", [1, 16, 2]),
        ('label,probs\n0,"[0.5, 0.5]"\n1,"[0.2, 0.8]"', [-np.log(0.4) / 2]),
        ("actual,predicted\n3,[2.5]\n7,[7.5]", [0.25]),
        ("true,pred,confidence\nno,no,0.9\nyes,no,0.6\nyes,yes,0.8", [-np.log(0.288) / 3]),
        ('Actual,Forecast\n"$1,200.50","$1,201.50"\n"$2,000.00","$1,999.00"', [1]),
        ("id,won,fare,oof\n1,0,18.5,0.5\n2,1,38.5,0.8\n3,0,71.5,0.2", [-np.log(0.32) / 3]),
    ],
)
def test_layouts_that_hide_their_predictions(written, text, values):
    assert losses_in(report(Request(written(text)))) == list(map(fixed, values))


def test_points_between_semicolons_may_separate_thousands(written):
    with pytest.raises(lossviz.InputError, match="It separates thousands"):
        report(Request(written("Ist;Prognose\n32.100;23.374\n21.500;24.199")))
