"""Where a loss comes from: row by row, for one model or for two."""

import numpy as np

from lossviz.analysis.compare.models import EvaluatedModel, side_scene
from lossviz.analysis.evaluation.guessing import YardstickCache
from lossviz.analysis.evaluation.row_notes import window_around
from lossviz.analysis.pictures.marks import Colour, Figure, Mark, Pane, Scale, Stroke, Tag, points
from lossviz.analysis.pictures.shares import row_shares
from lossviz.analysis.pictures.subject import Subject, rough, two_decimals
from lossviz.analysis.slides.bars import SHARES, bar, slots
from lossviz.losses.numerics import Array
from lossviz.text.message import tr

_MOST_STACKED = 60


def row_costs(subject: Subject, may_stack: bool = True) -> Figure:
    """The selected row stands out."""
    losses, most = subject.evaluation.row_losses, subject.across(3.6, 10)
    assert losses is not None
    is_a_crowd = may_stack and most < len(losses) <= _MOST_STACKED
    rows = subject.block(len(losses) if is_a_crowd else most).rows
    shown = losses[rows.start : rows.stop]
    pane = _crowd(subject, shown) if is_a_crowd else _costs(subject, shown, rows, shown)
    return Figure([pane], rows, subject.scene.predictions.shape[1])


def against_guessing(subject: Subject) -> Figure:
    figure = row_costs(subject, may_stack=False)
    (pane,), yardsticks = figure.panes, YardstickCache().measure(subject.evaluation)
    if yardsticks is None:
        return figure
    level, end = float(np.log(yardsticks.classes)), pane.x.span[1]
    text = tr("guessing: {value}", value=f"ln {yardsticks.classes} = {subject.result(level)}")
    # Its words go above those of any bars that reach the line.
    losses = subject.evaluation.row_sums[0][figure.rows.start :][:3]
    height = level * (1.15 if (losses > 0.8 * level).any() else 1)
    line: list[Mark] = [
        Stroke(points((0, level), (end, level)), "advice", 0.7, "dashed"),
        Tag(text, (0, height), (1, -1), "advice", is_bold=True, distance=0.1),
    ]
    up = pane.y._replace(span=(0, max(pane.y.span[1], 1.42 * level)))
    return figure._replace(panes=[pane._replace(backdrop=line, y=up)])


def model_confidence(subject: Subject) -> Figure:
    """The probability that each model gave to each row's true class."""
    models, rows = _models(subject)
    panes: list[Pane] = []
    for name, model in zip(_names(subject), models, strict=True):
        marks: list[Mark] = []
        for place, row in enumerate(rows if model.evaluation else ()):
            assert model.evaluation
            logs, true = row_shares(model.evaluation, row)
            share = float(np.exp(logs[true.argmax()]))
            is_right = (logs >= logs[true.argmax()]).sum() == 1
            colour: Colour = "prediction" if is_right else "error"
            marks += bar(place, share, f"{'✓' if is_right else '✗'} {rough(share)}", colour)
        across = slots([model.scene.labels.row(row) for row in rows])
        up = SHARES._replace(title=tr("probability of the true class") * (not panes))
        panes.append(Pane(across, up, marks, name))
    return _two(subject, panes)


def model_costs(subject: Subject) -> Figure:
    models, rows = _models(subject)
    empty = np.zeros(rows.stop)
    losses = [
        (empty if m.row_losses is None else m.row_losses)[rows.start : rows.stop] for m in models
    ]
    panes = []
    for name, model, own in zip(_names(subject), models, losses, strict=True):
        value = subject.result(model.evaluation.value if model.evaluation else np.nan)
        pane = _costs(subject, own, rows, np.concatenate(losses))
        across = slots([model.scene.labels.row(row) for row in rows])
        title = tr("{name}: loss {value}", name=name, value=value)
        panes.append(pane._replace(x=across, title=title))
    return _two(subject, panes)


def _models(subject: Subject) -> tuple[list[EvaluatedModel], range]:
    models = subject.scene.pages.models
    assert models
    count = min(models.targets.shape[0], *(side.predictions.shape[0] for side in models.sides))
    rows = window_around(min(subject.selected[0], count - 1), count, subject.across(10, 6))
    return [EvaluatedModel(side_scene(models, side)) for side in (0, 1)], rows


def _names(subject: Subject) -> list[str]:
    return subject.named(*(tr("Model {letter}", letter=letter) for letter in "AB"))


def _two(subject: Subject, panes: list[Pane]) -> Figure:
    shape = subject.scene.predictions.shape
    return Figure(panes, range(shape[0]), shape[1], aspect=0.01)


def _costs(subject: Subject, losses: Array, rows: range, framed: Array) -> Pane:
    marks: list[Mark] = []
    for place, (row, loss) in enumerate(zip(rows, losses.tolist(), strict=True)):
        is_selected, text = row == subject.selected[0], subject.result(two_decimals(loss))
        marks += bar(place, 0 if subject.is_hidden else loss, text, "text", is_selected)
    up = Scale(subject.frames.span("costs", [0, *framed], (0, 0.2)), tr("loss"))
    return Pane(slots([subject.scene.labels.row(row) for row in rows]), up, marks)


def _crowd(subject: Subject, losses: Array) -> Pane:
    """The selected row, beside all the others in one stack."""
    row = subject.selected[0]
    tops = np.delete(losses, row).cumsum()
    heights = [0, 0] if subject.is_hidden else [tops[-1], losses[row]]
    marks: list[Mark] = []
    for place, height in enumerate(heights):
        marks += bar(place, height, subject.result(two_decimals(height)), "text", bool(place))
    for top in () if subject.is_hidden else tops.tolist():
        marks.append(Stroke(points((0.18, top), (0.82, top)), "muted", 0.2))
    (others,) = subject.named(tr("the other {count} rows", count=len(tops)))
    up = Scale(subject.frames.span("costs", [0, tops[-1], losses[row]], (0, 0.2)), tr("loss"))
    return Pane(slots([others, subject.scene.labels.row(row)]), up, marks)
