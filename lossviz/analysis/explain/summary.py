"""A scene's tables, loss and diagnosis in words: what `--report` and `print(result)` give."""

from collections.abc import Iterator, Sequence
from html import escape

from lossviz.analysis.diagnosis.listing import WRONG, columns_of, sorted_rows
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.diagnosing import diagnosis_of
from lossviz.analysis.explain.headline import standouts, statistics
from lossviz.losses.options import TEMPERATURE
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.text.numbers import exact, fixed

# What it is about, and what there is to say.
Entry = tuple[str, str]
_WORST_ROWS = 5


def summary(evaluation: Evaluation, sources: Sequence[str] = ()) -> Iterator[Entry]:
    """`sources` say where in a file each table was."""
    scene = evaluation.scene
    for place, (key, role) in enumerate(scene.roles.items()):
        size = tr("{kind}, {size}", kind=scene.kind(key).plural, size=size_text(scene, key))
        yield str(role.title), f"{sources[place]} ({size})" if place < len(sources) else size
    if scene.layout and scene.tensor_shape and scene.labels.are_classes:
        yield tr("Class axis"), str(scene.layout.axis)
    if scene.temperature != 1:
        yield str(TEMPERATURE.label), exact(scene.temperature)
    yield loss_title(scene), fixed(evaluation.value)
    diagnosis = diagnosis_of(evaluation)
    is_many = len(diagnosis.readout.losses) > _WORST_ROWS
    if is_many:
        figures = (f"{each.title} {each.text}" for each in statistics(diagnosis))
        yield tr("For reference"), "; ".join(figures)
    yield from ((tr("Advice"), str(each)) for each in diagnosis.advice)
    yield from ((tr("Finding"), each.text) for each in standouts(diagnosis))
    if is_many:
        name, *others = columns_of(evaluation, diagnosis.readout)
        worst = sorted_rows(others[-1], True, diagnosis.readout.is_counted)[:_WORST_ROWS].tolist()
        for place, row in enumerate(worst, 1):
            cells = [name.text(row), *(f"{each.title} {each.text(row)}" for each in others)]
            plain = ", ".join(cells).replace(WRONG, "").replace("−", "-")
            yield tr("Worst row {place}", place=place), plain


def loss_title(scene: Scene) -> str:
    title = scene.activation_function.before(scene.loss_type.title)
    return tr("{loss}, summed", loss=title) if scene.loss_or_default.keeps_terms else title


def size_text(scene: Scene, key: str) -> str:
    """Of the tensor, if the table stands for one."""
    shape: Sequence[int] = scene.tables[key].shape
    if scene.layout and scene.tensor_shape and shape[0] == scene.predictions.shape[0]:
        has_columns = scene.has_columns(key)
        shape = (
            scene.layout.shape(tuple(shape)) if has_columns else scene.layout.row_shape(shape[0])
        )
    return " × ".join(f"{length:,}" for length in shape)


def as_lines(entries: Iterator[Entry]) -> list[str]:
    return [tr("{place}: {cause}", place=title, cause=text) for title, text in entries]


def as_html(entries: Iterator[Entry]) -> str:
    """A notebook would set text between dollar signs as mathematics, but for these classes."""
    left = 'style="text-align: left"'
    rows = (f"<tr><th {left}>{escape(a)}</th><td {left}>{escape(b)}</td></tr>" for a, b in entries)
    return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'
