"""Yes or no: each cell on the curve of its label."""

import numpy as np

from lossviz.analysis.pictures.marks import (
    Colour,
    Figure,
    Mark,
    Pane,
    Point,
    Scale,
    Stroke,
    Style,
    Tag,
    graph,
    points,
)
from lossviz.analysis.pictures.subject import Subject, rough, unweighted, weighed
from lossviz.losses.activations import IDENTITY
from lossviz.losses.arithmetic import Arithmetic
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.notes import SILENT
from lossviz.losses.numerics import Array, sigmoid
from lossviz.text.message import tr

# Close together at both ends, where the curves are steep.
_LOGITS = np.sinh(np.linspace(-3.4, 3.4, 121))
_SHARES = sigmoid(_LOGITS)


def draw(subject: Subject) -> Figure:
    block = subject.cells(subject.across(5.5, 10))
    loss, tables = block.listed()
    link, plain_loss = loss.built_in or IDENTITY, unweighted(loss)
    shares, labels = link.apply(tables[0])[:, 0], tables[1][:, 0]
    plain, actual = (each.terms(tables, SILENT)[0][:, 0] for each in (plain_loss, loss))
    up = subject.frames.span("cost", [0, 3, *plain], (0.07, 0.12))

    backdrop: list[Mark] = []
    plainer = subject.evaluation.loss.plainer
    if plainer and issubclass(plainer, Arithmetic):
        for label in (each for each in (1.0, 0.0) if each in labels or not subject.is_slide):
            backdrop += _curve(plainer(), label, tr("BCE"), "disabled", 0.5 * up[1])
    names = {1.0: tr("label 1"), 0.0: tr("label 0")}
    if not plainer:
        names = {1.0: tr("label 1: −ln p"), 0.0: tr("label 0: −ln(1 − p)")}
    marks: list[Mark] = []
    for label in dict.fromkeys([1.0, 0.0, *labels.tolist()]):
        name = names.get(label) or tr("label {value}", value=rough(label))
        # A slide points at the curves that its cells are on.
        is_idle = subject.is_slide and label not in labels
        if is_idle and plainer:
            continue
        colour: Colour = "disabled" if is_idle else "text"
        curve = _curve(plain_loss, label, name, colour, (0.3 if plainer else 0.8) * up[1])
        if subject.is_slide and (plainer or label not in names):
            curve = [each._replace(style="solid") for each in curve if isinstance(each, Stroke)]
        (backdrop if label in names else marks).extend(curve)

    for place, cell in enumerate(block):
        at, cost = (shares[place], plain[place]), weighed(plain[place], actual[place])
        marks.append(block.handle(PREDICTIONS, cell, at, 0, link=link))
        side = (1 if at[0] < labels[place] else -1), -1
        if cell != subject.selected:
            is_named = subject.is_slide and len(block.columns) > 1 == len(block.rows)
            name = f"{subject.scene.labels.column(cell[1])} " * is_named
            marks.append(Tag(f"{name}{cost}", at, side))
            continue
        name, ring = str(subject.scene.labels.cell(cell)), (labels[place], 0.0)
        if subject.is_slide and len(block.columns) > 1 == subject.scene.predictions.shape[0]:
            name = subject.scene.labels.column(cell[1])
        text = tr("{name} costs {value}", name=name, value=cost)
        own = (
            tr("label {value}", value=rough(labels[place])) if subject.is_slide else tr("its label")
        )
        is_close = subject.is_slide and abs(at[0] - labels[place]) < 0.25
        beside_ring = (1, 0) if is_close and 0 < labels[place] < 1 else (0, -1)
        # On a slide its words go clear of the paler curve too.
        placing: tuple[Point, Colour, bool, float] = side, "text", True, 0.5
        if subject.is_slide and (plainer or is_close):
            placing = (0, -1), "text", True, 2.2
            marks.append(Stroke(points(at, (at[0], at[1] + 0.13 * up[1])), "text", 0.3))
        marks[:0] = [
            Stroke(points(at, (at[0], 0), ring), "target", 0.6, "dotted"),
            block.handle(TARGETS, cell, ring, 0, to_value=_snapped),
            Tag(text, at, *placing),
            Tag(own, ring, beside_ring, "target"),
        ]
    across = Scale((-0.06, 1.06), tr("probability p that the label is 1"))
    pane = Pane(across, Scale(up, tr("cost")), marks, backdrop=backdrop)
    return Figure([pane], block.rows, len(block.columns))


def _curve(
    loss: Arithmetic, label: float, name: str, colour: Colour, named_at: float
) -> list[Mark]:
    inputs = _LOGITS if loss.built_in else _SHARES
    costs: Array = loss.terms([inputs[:, None], np.array([[label]])], SILENT)[0][:, 0]
    style: Style = "solid" if label == 1 else "dashed" if label == 0 else "dotted"
    at = int(np.abs(np.nan_to_num(costs) - named_at).argmin())
    at, side = (at, 1 if _SHARES[at] < 0.5 else -1) if label in (0, 1) else (len(costs) // 2, 0)
    tone: Colour = "target" if colour == "text" else "muted"
    return [
        Stroke(graph(_SHARES, costs), colour, 1, style),
        Tag(name, (_SHARES[at], costs[at]), (side, -1), tone, distance=0.3),
    ]


def _snapped(label: float) -> float:
    """Most labels are meant to be 0 or 1."""
    return round(20 * label) / 20
