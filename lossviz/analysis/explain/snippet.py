"""A runnable PyTorch program for a scene."""

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.base import Loss
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.likelihood import Likelihood
from lossviz.losses.numerics import Array
from lossviz.losses.options import Per, Weights
from lossviz.losses.precision import FLOAT64
from lossviz.losses.presentation import CLASSES_NAME
from lossviz.scene.layout import Layout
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
        return f"torch.tensor({numbers}{'' if whole else f', dtype=torch.{scene.dtype}'}{extra})"

    layout = scene.layout if scene.tensor_shape else None
    # PyTorch takes the tensors as they are, or else their rows are spelled out.
    is_direct = layout is not None and _takes_tensors(loss, layout)
    axis = layout.axis if layout and is_direct else 1

    lines = ["import torch, torch.nn.functional as F"]
    names = [_name(scene, key) for key in scene.roles]
    for key, name in zip(scene.roles, names, strict=True):
        values = _as_given(scene.tables[key].values, layout, scene.has_columns(key), most_cells)
        extra = ", requires_grad=True" if key == PREDICTIONS else ""
        lines.append(f"{name} = {tensor(values, scene.kind(key).holds_classes, extra)}")
    first = names[0]
    if layout and not is_direct:
        for place, (key, name) in enumerate(zip(scene.roles, names, strict=True)):
            rows = f"movedim({layout.axis}, -1).flatten(0, -2)" if scene.has_columns(key) else ""
            names[place] = name if place else f"{name}_rows"
            lines.append(f"{names[place]} = {name}.{rows or 'flatten()'}")
    if (temperature := evaluation.problem.temperature) != 1:
        lines += [
            f"temperature = {python_literal(temperature)}",
            f"scaled = {names[0]} / temperature",
        ]
        names[0] = "scaled"
    if scene.activation:
        along = axis if scene.activation_function.per_row else ""
        lines.append(f"output = {names[0]}.{scene.activation}({along})")
        names[0] = "output"
    if isinstance(loss, Likelihood) and axis != 1:
        for place, key in enumerate(scene.roles):
            names[place] += f".movedim({axis}, 1)" * scene.has_columns(key)

    keywords = {}
    for name, described in loss.options().items():
        stored, value = scene.option(name), getattr(loss, name)
        if isinstance(stored, Table) and isinstance(described, Weights):
            weights = _weights(described.per, stored.values, value, layout if is_direct else None)
            lines.append(f"{name} = {tensor(weights)}")
            keywords[name] = name
        elif value != getattr(type(loss), name):
            keywords[name] = _option_literal(value)
    keywords |= {name: _option_literal(value) for name, value in loss.torch_keywords().items()}
    divisor = ""
    is_broken = not layout and not (scene.layout or Layout()).is_plain
    if is_broken and keywords.get("reduction") == '"batchmean"':
        # With rows left out there is no tensor, but the batch is as large as it was.
        keywords["reduction"], divisor = '"sum"', f" / {evaluation.divisor.value}"
    arguments = ", ".join([*names, *map("=".join, keywords.items())])
    function = loss.torch_function()
    lines.append(
        f"loss = F.{function}({arguments}){divisor}" if function else loss.torch_code(*names)
    )
    if layout and not is_direct and loss.keeps_terms:
        lines.append(f"loss = loss.reshape({layout.row_shape(scene.predictions.shape[0])})")
    total = "loss.sum()" if loss.keeps_terms else "loss"
    exactly = "" if scene.dtype == FLOAT64 else f" in {FLOAT64}"
    comment = f"  # {total} is {fixed(evaluation.value)}{exactly}" if tells_value else ""
    lines.append(f"{total}.backward(){comment}")
    lines.append(f'print(loss, {first}.grad, sep="\\n")')
    return "\n".join(lines) + "\n"


def _takes_tensors(loss: Loss, layout: Layout) -> bool:
    if not loss.per_row:
        return not loss.by_column
    is_last = layout.axis == len(layout.inner) + 1
    is_flexible = isinstance(loss, Likelihood) or (loss.takes_last_axis and is_last)
    return is_flexible and bool(loss.torch_function())


def _as_given(table: Array, layout: Layout | None, has_columns: bool, most: int | None) -> Array:
    if most is not None and table.size > most:  # only its shape is shown
        table = np.broadcast_to(0.0, table.shape)
    if has_columns:
        return layout.tensor(table) if layout else table
    return table.reshape(layout.row_shape(len(table)) if layout else -1)


def _weights(per: Per, stored: Array, full: Array, layout: Layout | None) -> Array:
    if per is Per.CLASS:
        return stored[0]
    if per is Per.BROADCAST and layout is None:
        return stored
    if per is Per.BROADCAST and layout and len(stored) == 1:
        return stored.reshape(layout.shape_of_one_row(stored.size))
    return layout.tensor(full) if layout else full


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
