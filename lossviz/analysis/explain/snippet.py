"""A runnable PyTorch program for a scene."""

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import Array
from lossviz.losses.options import Per, Weights
from lossviz.losses.presentation import CLASSES_NAME
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.numbers import fixed, python_literal


def snippet(evaluation: Evaluation, most_cells: int | None = None, tells_value: bool = True) -> str:
    """With `most_cells`, larger tables are left out: that is for looking at, not for running."""
    scene, loss = evaluation.scene, evaluation.loss

    def tensor(values: Array, whole: bool = False, extra: str = "") -> str:
        if most_cells is not None and values.size > most_cells:
            numbers = f"<{' × '.join(map(str, values.shape))}>"
        else:
            numbers = _literal(values, whole)
        return f"torch.tensor({numbers}{'' if whole else ', dtype=torch.float64'}{extra})"

    lines = ["import torch, torch.nn.functional as F"]
    names = [_name(scene, key) for key in scene.roles]
    for key, name in zip(scene.roles, names, strict=True):
        values = scene.tables[key].values
        values = values if scene.has_columns(key) else values[:, 0]
        extra = ", requires_grad=True" if key == PREDICTIONS else ""
        lines.append(f"{name} = {tensor(values, scene.kind(key).holds_classes, extra)}")
    first = names[0]
    if (temperature := evaluation.problem.temperature) != 1:
        lines += [f"temperature = {python_literal(temperature)}", f"scaled = {first} / temperature"]
        names[0] = "scaled"
    if scene.activation:
        axis = 1 if scene.activation_function.per_row else ""
        lines.append(f"output = {names[0]}.{scene.activation}({axis})")
        names[0] = "output"

    keywords = {}
    for name, described in loss.options().items():
        stored, value = scene.option(name), getattr(loss, name)
        if isinstance(stored, Table) and isinstance(described, Weights):
            forms = {Per.CLASS: stored.values[0], Per.CELL: value, Per.BROADCAST: stored.values}
            lines.append(f"{name} = {tensor(forms[described.per])}")
            keywords[name] = name
        elif value != getattr(type(loss), name):
            keywords[name] = _option_literal(value)
    keywords |= {name: _option_literal(value) for name, value in loss.torch_keywords().items()}
    arguments = ", ".join([*names, *map("=".join, keywords.items())])
    function = loss.torch_function()
    lines.append(f"loss = F.{function}({arguments})" if function else loss.torch_code(*names))
    total = "loss.sum()" if loss.keeps_terms else "loss"
    comment = f"  # {total} is {fixed(evaluation.value)}" if tells_value else ""
    lines.append(f"{total}.backward(){comment}")
    lines.append(f'print(loss, {first}.grad, sep="\\n")')
    return "\n".join(lines) + "\n"


def _name(scene: Scene, key: str) -> str:
    kind = scene.kind(key)
    if kind is kinds.CLASS:
        return CLASSES_NAME
    return {PREDICTIONS: kind.symbol.replace("ln ", "log_"), TARGETS: "y"}.get(key, key)


def _literal(values: Array, whole: bool) -> str:
    if values.ndim > 1:
        return f"[{', '.join(_literal(row, whole) for row in values)}]"
    numbers = (str(int(value)) if whole else python_literal(value) for value in values.tolist())
    return f"[{', '.join(numbers)}]"


def _option_literal(value: object) -> str:
    if isinstance(value, float):
        return python_literal(value)
    return f'"{value}"' if isinstance(value, str) else repr(value)
