import json
import sys

import numpy as np
import pytest

import lossviz
from lossviz.files.tables.reading import sheets_in_text
from tests.cases import assert_close, case_id, reference

TABLE = [[0.5, -1.25], [2, 3]]


@pytest.mark.parametrize("case", reference("pastes") + reference("more_pastes"), ids=case_id)
def test_reference_pastes(case):
    if "error" in case:
        with pytest.raises(lossviz.InputError):
            lossviz.parse_table(case["text"])
    else:
        expected = np.array(case["values"], dtype=float).squeeze()
        assert_close(lossviz.parse_table(case["text"]).values.squeeze(), expected)
    if "arrays" in case:
        for sheet, array in zip(sheets_in_text(case["text"]), case["arrays"], strict=True):
            assert_close(sheet.values.squeeze(), array)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("[tensor(0.5), tensor(2., grad_fn=<A0>)]", [0.5, 2]),
        ("[np.float32(0.5), np.float64(2.0)]", [0.5, 2]),
        ("[array([0.5, -1.25]), array([2., 3.])]", TABLE),
        ("Parameter containing:\ntensor([0.5, 2], requires_grad=True)", [0.5, 2]),
        ("epoch 3 logits: tensor([0.5, 2], device='cuda:1', dtype=torch.float16)", [0.5, 2]),
        (">>> y = np.array([1.0, float('-inf'), np.inf])", [1, -np.inf, np.inf]),
        ("tensor([ True, False])", [1, 0]),
        ("[1, null, true]", [1, np.nan, 1]),
        ("((0.5, -1.25), (2, 3))", TABLE),
        ("A = [0.5 -1.25\n2 3];", TABLE),
        ("[\n  0.5,\n  2\n]", [0.5, 2]),
        ("```python\n[0.5, 2]\n```", [0.5, 2]),
        ("cat,dog,label\n(%),(%),\n0.5,2,dog", [[0.5, 2, 1]]),
        ("        p\n17  0.5\n4   2.0", [[0.5], [2]]),
        (",0\n17,0.5\n4,2.0\n", [[0.5], [2]]),
        (",1,2\n0,0.5,-1.25\n1,2,3\n", TABLE),
        ("     1     2\n5  0.5 -1.25\n3  2.0  3.00", TABLE),
        ("| 1 | 2 |\n|---|---|\n| 0.5 | -1.25 |\n| 2 | 3 |", TABLE),
        ("class 0  class 1\n0      0.5    -1.25\n1      2.0     3.00", TABLE),
        ("1\u00a0234,5\n2", [[1234.5], [2]]),
        (
            "[ 0.561  -0.0971 -0.4581  2.2177\n  1.3202  0.3825 -1.0225  0.4878]",
            [0.561, -0.0971, -0.4581, 2.2177, 1.3202, 0.3825, -1.0225, 0.4878],
        ),
        (
            "<tf.Variable 'v:0' shape=(2,) dtype=float32, numpy=array([0.5, 2.], dtype=float32)>",
            [0.5, 2],
        ),
        ("<tf.Tensor: shape=(), dtype=float32, numpy=0.5>", 0.5),
        ("np.array([0.5, 2], np.float32)", [0.5, 2]),
        (">>> print(x)\n[0.5 2]", [0.5, 2]),
        ('x = torch.tensor([0.5, 2], device=torch.device("cuda:0")).float()', [0.5, 2]),
        ("[np.True_, np.False_]", [1, 0]),
        ("0.5，-1.25；2，3", TABLE),
        ("预测：0.5，2", [0.5, 2]),
        ("[0.5 -1.25]\n[2 3]\n[2 3]", [*TABLE, [2, 3]]),
        ("0\n0.5\n2.5", [[0], [0.5], [2.5]]),
        ("【０．５，２】", [0.5, 2]),
        ("0.5\u00a0–1.25\n2\u00a03", TABLE),
        ("0,5 -1,25\n2 3", TABLE),
        ("1.250,5;2\n0,5;1.000", [[1250.5, 2], [0.5, 1000]]),
        ("1,250\t0.5", [[1250, 0.5]]),
        ('"0,5","-1,25"\n"2","3"', TABLE),
        ("0,5\n2", [[0.5], [2]]),
        ("     0     1\n0  0.5 -1.25\n1  2.0  3.00", TABLE),
        ("   p cat  p dog\n7    0.5  -1.25\n3    2.0   3.00\n\n[2 rows x 2 columns]", TABLE),
        ("0    0.5\n1    2.0\nName: p, dtype: float64", [[0.5], [2]]),
        ("   p\n0  0.5\n1  2.0", [[0.5], [2]]),
        ("Run 7,,\n,,\nUnnamed: 0,a,b\n0,0.5,-1.25\n,,\n1,2,3\n", TABLE),
        ("\ta\tb\n\t0.5\t-1.25\n\t2\t3", TABLE),
        ("\t0.5\t-1.25\n\t2\t3", TABLE),
        ("0.5,-1.25,\n2,3,\n", TABLE),
        (",1\n2,3", [[np.nan, 1], [2, 3]]),
        (",0\n2,3.5", [[np.nan, 0], [2, 3.5]]),
        ("0,1,2\n3,4,5", [[0, 1, 2], [3, 4, 5]]),
        ("cat,dog,label\n0.5,-1.25,Dog\n2,3,cat", [[0.5, -1.25, 1], [2, 3, 0]]),
        ("x[0],x[1]\n0.5,-1.25\n2,3", TABLE),
    ],
)
def test_more_forms(text, values):
    assert_close(lossviz.parse_table(text).values, values)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("torch.Size([2, 3])", "a shape"),
        ("(2, 3)", "a shape"),
        ("shape: (2, 3)", "a shape"),
        ("0,1,2\n0.1,,0.7\n1e-05,1,0", "names that pandas gives"),
        ("p\n#DIV/0!\n0.2", "“#DIV/0!”"),
        ("0,05\n0,95", "comma"),
        ("[1,000, 2,500]", "comma"),
        ("     a    b  \\\n0  1.0  2.0\n\n     c\n0  3.0", "wrapped"),
        ("[1, 2, …, 9]", "tolist"),
        ("    a    b\n0  1.0  2.0\n..  ...  ...\n9  1.0  2.0", "shortened"),
        ("np.log([1, 2])", "nothing is run"),
        ("torch.tensor([1, 2]) * 2", "nothing is run"),
        ("-torch.tensor([1, 2])", "nothing is run"),
        ("np.array([[1, 2]]).T", "nothing is run"),
        ("torch.Tensor(2, 3)", "nothing is run"),
        ("[1+2, 3]", "“1\\+2” is not a number"),
        ("[[1, 2], [3, 4]", "do not match"),
        ("[" * 100_000, "too deeply"),
        ("1 2\n3 4 5\n6 7 8", "different length"),
        ("oops,1\n2,3\n4,5", "“oops”"),
        ("1,250\t2,500", "comma"),
        ("pred\n0,5\n1,5", "comma"),
        ("0,1,2\n0.5,0.1,0.4", "names that pandas gives"),
        ("a,b\n2024_01,2", "“2024_01”"),
        ("", "no numbers"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        lossviz.parse_table(text)


def test_headers_are_returned():
    assert lossviz.parse_table("猫\t狗\n1\t2").columns == ["猫", "狗"]


def printed_forms(array):
    with np.printoptions(threshold=sys.maxsize, precision=17, floatmode="unique"):
        yield from (
            str(array),
            repr(array),
            str(array.tolist()),
            json.dumps(array.tolist(), indent=1),
        )
    for separator in ("\t", ";", ", ", " "):
        yield "\n".join(separator.join(map(repr, row)) for row in np.atleast_2d(array).tolist())


@pytest.mark.parametrize("seed", range(40))
def test_what_is_printed_is_pasted(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 25, size=random.integers(1, 3))
    array = random.normal(size=shape) * 10.0 ** random.integers(-20, 20)
    array.flat[0] = random.choice([0.0, -np.inf, np.inf, 1.5])
    for text in printed_forms(array):
        assert_close(
            lossviz.parse_table(text).values.squeeze(), array.squeeze(), rtol=1e-15, atol=0
        )


def test_mangled_text_only_ever_raises_input_error():
    random, refused = np.random.default_rng(0), 0
    for case in reference("pastes") + reference("more_pastes"):
        for _ in range(100):
            text = list(case["text"][: random.integers(len(case["text"]) + 5)])
            for _ in range(random.integers(3)):
                text.insert(
                    random.integers(len(text) + 1), random.choice(list('[](),;\t\n\r"#|= 0.e\0猫'))
                )
            try:
                lossviz.parse_table("".join(text))
            except lossviz.InputError:
                refused += 1
    assert refused


@pytest.mark.parametrize(("start", "part", "end"), [("[", "0,0,0,0,", "]"), ("", "0,0,0,0\n", "")])
def test_too_many_cells_are_refused(start, part, end):
    with pytest.raises(lossviz.InputError, match="at most 60,000,000"):
        lossviz.parse_table(start + part * 15_100_000 + end)
