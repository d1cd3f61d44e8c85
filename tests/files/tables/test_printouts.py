import numpy as np
import pytest

import lossviz
from lossviz.files.tables.reading import sheets_in_text
from lossviz.files.tables.sheet import AmbiguousError
from tests.cases import assert_close

TABLE, ROW = [[0.5, -1.25], [2, 3]], [0.5, 2]
TENSOR = "tensor([[ 0.5000, -1.2500],\n        [ 2.0000,  3.0000]])"
ROWS = " 0.5  -1.25\n 2.0   3.0\n"


@pytest.mark.parametrize(
    "form",
    [
        "In [3]: model(x[0:2])\nOut[3]: \n@\n\nIn [4]: ",
        ">>> torch.randn(2, 2)\n@\n>>> ",
        ">>> x = torch.tensor([[1., 2.],\n...   [3., 4.]])\n>>> x.log() * 2\n@",
        ">>> x.shape\ntorch.Size([2, 2])\n>>> x\n@",
        ">>> x = @\n>>> f(x, y)\ntensor(4.25)",
        "> /app/train.py(42)step()\n-> loss = f(out[0], y)\n(Pdb) out[:2]\n@\n(Pdb) ",
        "ipdb> p x\n@",
        "2024-03-01 12:00:00,123 - train - INFO - @",
        "[2024-03-01 12:00:00,123][main][INFO] - Epoch [1/10], Step [100/600] out: @",
        "2024-03-01 12:00:00.123 | INFO     | __main__:train:42 - @",
        "INFO:root:[rank 0] @",
        "Train Epoch: 1 [640/60000 (1%)]\tLoss: 2.3\n@",
        "Epoch: [0][10/391]\tTime 0.1 (0.2)\tLoss 2.3 (2.4)\n@",
        " 10%|█   | 1/10 [00:01<00:09,  1.00it/s]\n@",
        "1/1 [==============================] - 0s 21ms/step\n@",
        "Loading...\n@\nDone.",
        "-----\n@\n-----",
        "=== batch 3 ===\n@\n=====",
        "\x1b[32mout\x1b[0m @",
        "@\n2.67\n0.91",
        "@ 2.67",
        "@, 2.67",
        "@ torch.Size([2, 2]) torch.float32",
        "(2, 2)\n@",
        "shape: [2, 2]\n@",
        "@ tensor(2.6698, grad_fn=<NllLossBackward0>)",
        "loss: 0.7, accuracy: 0.5 (50%)\nout[0] = @",
        "1) out -> @",
        "print(@)",
        "{'loss': tensor(0.7), 'logits': @}",
        "Output(loss=tensor(0.7, grad_fn=<NllLossBackward0>), logits=@, hidden_states=None)",
        "(tensor(0.7), @)",
        "(@,)",
        "OrderedDict([('out', @)])",
        "import torch\nx = @\nloss = f(x, y[0])\nprint(loss.item())",
    ],
)
def test_text_around_an_array_is_passed_over(form):
    assert_close(lossviz.parse_table(form.replace("@", TENSOR)).values, TABLE)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("> p\n[1] 0.5 2.0\n[3]  NA 1e-03\n> ", [0.5, 2, np.nan, 0.001]),
        (" [1]  TRUE FALSE\r\n [3]  TRUE", [1, 0, 1]),
        ('[1] "Epoch 1"\n[1] 0.5 2.0\n[1] 2.67', ROW),
        ("[1] 1 0 1\nLevels: 0 1", [1, 0, 1]),
        ("> m[1:2, ]\n     [,1]  [,2]\n[1,]  0.5 -1.25\n[2,]  2.0  3.00", TABLE),
        ("     [,1]\n[1,]  0.5\n[2,]  2.0\n      [,2]\n[1,] -1.25\n[2,]  3.00", TABLE),
        ("     cat   dog\n[1,] 0.5 -1.25\n[2,] 2.0  3.00", TABLE),
        (f"julia> x = rand(2, 2)\n2×2 Matrix{{Float64}}:\n{ROWS}", TABLE),
        ("2-element Vector{Float32}:\n 0.5\n 2.0f-5", [0.5, 2e-5]),
        (f">> x\n\nx =\n\n{ROWS}\n>> ", TABLE),
        (f"x =\n\n  2×2 single matrix\n\n{ROWS}", TABLE),
        (
            "x =\n\n  Columns 1 through 2\n\n  1  2\n  4  5\n\n  Column 3\n\n  3\n  6\n",
            [[1, 2, 3], [4, 5, 6]],
        ),
        (" 0.5000\n 2.0000\n[ CUDAFloatType{2} ]", ROW),
        (f"out: {ROWS}[ CPUFloatType{{2,2}} ]", TABLE),
        ("Tensor(shape=[2], dtype=Float32, value= [ 5.00000000e-01,  2.00000000e+00])", ROW),
        ("Tensor(shape=[], dtype=float32, place=Place(cpu), stop_gradient=True,\n  2.5)", 2.5),
        ("tf.Tensor(0.5, shape=(), dtype=float32)", 0.5),
        ("[0.5 2. ]\n<NDArray 2 @cpu(0)>", ROW),
        ("[0.5 2. ]\n2.67", ROW),
        ("(2,)\n[0.5 2. ]", ROW),
        ("'[0.5, 2]'", ROW),
        ("[1,2;3,4]", [[1, 2], [3, 4]]),
        (
            "In [2]: df[['a', 'b']]\nOut[2]: \n     a     b\n0  0.5 -1.25\n1  2.0  3.00\n\nIn [3]:",
            TABLE,
        ),
        ("Scores in [0, 5] (run 2)\na,b\n0.5,-1.25\n2,3", TABLE),
        ("     a     b\n0  0.5 -1.25\n1  2.0  3.00\nloss 2.67", TABLE),
        ("a,b\n0.5,-1.25\n2,3\n(2, 2)\n", TABLE),
        ("p [0-1],y (1)\n0.5,2", [ROW]),
    ],
)
def test_other_consoles(text, values):
    assert_close(lossviz.parse_table(text).values, values)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("logits @\nlabels tensor([1, 0])\nloss 2.67", ["logits", "labels"]),
        ("{'logits': @, 'labels': tensor([1, 0]), 'n': 2}", ["logits", "labels"]),
        ('{"p": [0.5, 0.2], "y": [1, 0], "epoch": 3}', ["p", "y"]),
        ("EvalPrediction(predictions=@, label_ids=array([1, 0]))", ["predictions", "label_ids"]),
        ("(Pdb) p out\n@\n(Pdb) print(y.cpu())\ntensor([1, 0])", ["out", "y"]),
        ("out torch.Size([2, 2]) @\ny shape: (2,) [1 0]", ["out", "y"]),
        (
            "12:00:01 INFO predicted labels: [1 1]\n12:00:02 INFO true labels: [1 0]",
            ["predicted labels", "true labels"],
        ),
        ("预测：@\n标签：[1, 0]", ["预测", "标签"]),
        ("p =\n\n  0.5  0.2\n\ny =\n\n  1  0\n", ["p", "y"]),
        ("> p\n[1] 0.5 0.2\n> y\n[1] 1 0", ["p", "y"]),
        ("p = (0.5, 0.2)\ny = (1, 0)", ["p", "y"]),
        ("p = [0.5, oops]\ny = ['cat', 'dog']", ["p", "y"]),
        ("[@, tensor([1, 0])]", ["", ""]),
        ("z tensor([2., 1., 0.]) class tensor(2)", ["z", "class"]),
        ("z @\nh tensor([[[1.]]])\ny tensor([1, 0])", ["z", "h", "y"]),
    ],
)
def test_each_array_has_its_label(text, names):
    assert [sheet.name for sheet in sheets_in_text(text.replace("@", TENSOR))] == names


@pytest.mark.parametrize(
    "form",
    [
        "@ * 2",
        "@/2",
        "@ ** 2",
        "@ - 1",
        "@ > 0",
        "@ == 2",
        "@ + @",
        "@ * f(x)",
        "1 - @",
        "1/2 - @",
        "x = 2*@",
        "x = -@",
        "~@",
        "@.T",
        "@.softmax(1)",
        "@\n  .softmax(1)",
        "@[0]",
        "@[:, 1]",
        "(@)[0]",
        "(@ + 1)",
        "F.softmax(@, dim=1)",
        "F.softmax(input=@, dim=1)",
        "nn.Softmax(dim=1)(@)",
        "Softmax(@)",
        "torch.tensor(np.log([1, 2]))",
        "torch.tensor([1, 2] * 2)",
        "torch.tensor(2 * [1, 2])",
        "p = @\ny = np.exp([1, 2])",
        "p = @\ny = [np.log(2), np.log(3)]",
        "p = @\ny = [1] * 2",
        "p = @\np = p * 2",
        "p = @\np /= 2",
        "p = @\nnp.log(p)",
        "p = @\nq = p.softmax(1)",
        "p = @\np[0] = 1",
        "[x * 2 for x in [1, 2]]",
        "[[1, 2], -[3, 4]]",
        "[-tensor(1.), tensor(2.) * 2]",
        "[1 2; 3 4]'",
        "tensor(2.) * 3",
        "np.log((1.5, 2.5))",
        ">>> np.log([1, 2])",
        "x =\n\n   1.0e+03 *\n\n    1.2000    0.5000\n",
        "0.01 *\n 1.2000  0.5000\n[ CPUFloatType{1,2} ]",
    ],
)
def test_what_would_have_to_be_computed_is_refused(form):
    with pytest.raises(lossviz.InputError, match="nothing is run"):
        sheets_in_text(form.replace("@", TENSOR))


@pytest.mark.parametrize(
    "text",
    [
        "tensor([[1., 2.],\n ...,\n [3., 4.]])\ntensor([1, 0])",
        "9-element Vector{Float64}:\n 0.5\n ⋮\n 2.0",
        '[1] 1 2 3\n [ reached getOption("max.print") -- omitted 7 entries ]',
    ],
)
def test_shortened_output_is_refused(text):
    with pytest.raises(lossviz.InputError, match="shortened"):
        sheets_in_text(text)


@pytest.mark.parametrize("text", ["Epoch [1/10], Loss: 0.53", "Epoch [3] loss 0.5"])
def test_a_progress_mark_is_no_array(text):
    with pytest.raises(lossviz.InputError, match="no array"):
        sheets_in_text(text)


def test_decimal_commas_in_brackets_are_a_question():
    with pytest.raises(AmbiguousError) as doubt:
        sheets_in_text("[0,5; 0,3]")
    readings = [sheets_in_text("[0,5; 0,3]", each) for each in doubt.value.readings.values()]
    assert [sheet.values.tolist() for (sheet,) in readings] == [[[0, 5], [0, 3]], [[0.5], [0.3]]]


def test_a_bracket_in_a_cell_leaves_a_table_a_table():
    (sheet,) = sheets_in_text('p,y,note\n0.5,1,"see [1, 2]"\n0.2,0,tensor([1.])\n')
    assert sheet.values[:, :2].tolist() == [[0.5, 1], [0.2, 0]]
