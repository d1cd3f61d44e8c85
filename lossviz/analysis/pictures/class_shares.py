"""Classes: a row's logits, the shares that they become, and what those cost."""

import math
from functools import partial

import numpy as np

from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.landscape.simplex import has_distribution, split, split_of
from lossviz.analysis.pictures.marks import (
    Area,
    Colour,
    Figure,
    Handle,
    Mark,
    Pane,
    Scale,
    Stroke,
    Tag,
    colour_of,
    graph,
    grid_columns,
    points,
    rectangle,
)
from lossviz.analysis.pictures.shares import row_shares
from lossviz.analysis.pictures.subject import (
    Subject,
    rough,
    temperatures,
    two_decimals,
    weighed,
)
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG_SOFTMAX, SOFTMAX
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import Array
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr

_LEAST_SHARE = kinds.PROBABILITY.limits[0]


def draw(subject: Subject, as_distributions: bool = False) -> Figure:
    row = ClassRow(subject, as_distributions)
    panes = [row.bars()]
    if not row.is_ignored:
        panes.append(row.split() if row.true_class is None else row.cost())
    if not as_distributions and subject.scene.kind(PREDICTIONS).domain != kinds.PROBABILITY.domain:
        panes.insert(0, row.inputs())
    panes[1:] = [pane._replace(title=f"→ {pane.title}") for pane in panes[1:]]
    note = None
    if (
        row.true_class is None
        and subject.evaluation.loss.entropy_shares(row.block.tables) is not None
    ):
        note = Message("The row costs the target’s own entropy, plus the KL divergence from it.")
    if row.is_ignored:
        note = Message("This row has the ignored class, so it costs nothing.")
    remark = None
    if (own := temperatures(subject.scene)[1]) != 1:
        remark = Message("The cost is T² = {value} times the KL.", value=rough(own * own))
    return Figure(
        panes, row.block.rows, len(row.columns), remark, note, aspect=1 + as_distributions
    )


class ClassRow:
    """The selected row, and the panes that can be drawn of it."""

    def __init__(self, subject: Subject, as_distributions: bool) -> None:
        self._subject, self._scene, self._row = subject, subject.scene, subject.selected[0]
        self.block = block = subject.block(1)
        part, self._other = block.part, subject.scene.second_key
        outputs = block.tables[0][0]

        # What makes shares of the loss's input: its own softmax, exp, or nothing.
        self._link = SOFTMAX if part.output_kind is kinds.LOGIT else IDENTITY
        self._is_log = self._link is IDENTITY and (
            part.output_kind is kinds.LOG_PROBABILITY or part.activation is LOG_SOFTMAX
        )
        self.logs, self.true = row_shares(subject.evaluation, self._row)
        self.shares = np.exp(self.logs)

        self._has_class = self._scene.kind(self._other) is kinds.CLASS
        self.is_ignored = self._has_class and not self.true.any()
        is_hard = self._has_class and self.true.max() == 1 and not as_distributions
        self.true_class = int(self.true.argmax()) if is_hard else None
        most = subject.across(
            (3.3 if is_hard else 5) * (1 if as_distributions else grid_columns(3, 1, subject.room)),
            8,
        )
        most = max(most - (len(outputs) > most), 3)
        self.columns = subject.leading_columns(self.shares + 2 * self.true, most)
        labels = self._scene.labels

        def name(column: int) -> str:
            return labels.column(column) if len(outputs) <= 3 else labels.bare(column)

        self.ticks = [(slot + 0.5, name(c)) for slot, c in enumerate(self.columns)]

    def slots(self) -> list[tuple[float, Cell]]:
        return [(slot + 0.5, (self._row, column)) for slot, column in enumerate(self.columns)]

    def inputs(self) -> Pane:
        """The table's own numbers, and a teacher's beside them."""
        scene = self._scene
        keys = [key for key in scene.roles if key == PREDICTIONS or key != TARGETS]
        values = {key: scene.tables[key].values[self._row] for key in keys}
        shown = np.array([each[self.columns] for each in values.values()])
        reach = 1.5 * min(scene.temperature, 1)
        is_near = not (np.abs(shown) > 20 * reach).all()
        span = self._subject.frames.span("inputs", np.append(shown, [-reach, reach] * is_near))
        base = 0 if span[0] <= 0 <= span[1] else span[0]
        marks: list[Mark] = [Stroke(points((0, base), (len(self.columns), base)), "muted", 0.3)]
        for centre, cell in self.slots():
            for place, key in enumerate(keys):
                x, value = centre + 0.4 * (place - (len(keys) - 1) / 2), values[key][cell[1]]
                handle = self.block.handle(key, cell, (x, value), 1, aside=(2 * place - 1, 0))
                marks += [
                    Stroke(points((x, base), (x, value)), colour_of(key)),
                    handle._replace(move=partial(_set_input, key, cell)),
                ]
                if not np.isfinite(value):
                    marks.append(Tag(rough(value), (x, value)))
        across = Scale((0, len(self.columns)), ticks=self.ticks)
        return Pane(across, Scale(span), marks, str(scene.predictions_noun))

    def share_handle(self, key: str, cell: Cell, at: tuple[float, float], axis: int) -> Handle:
        if key == PREDICTIONS:
            link, is_log = self._link, self._is_log
        else:
            kind = self._scene.kind(key)
            link, is_log = SOFTMAX if kind is kinds.LOGIT else IDENTITY, kind is kinds.LOG_SHARE
        to_value = _logarithm if is_log else float
        return self.block.handle(key, cell, at, axis, link=link, to_value=to_value)

    def bars(self) -> Pane:
        is_paired = self.true_class is None and not self.is_ignored
        sides: list[tuple[str, Array, float]] = [(PREDICTIONS, self.shares, -0.21 * is_paired)]
        sides += [(self._other, self.true, 0.21)] * is_paired
        span = self._subject.frames.span("shares", [0, 1, *self.shares[self.columns]], (0, 0.22))
        half, ticks, marks = 0.2 if is_paired else 0.3, list(self.ticks), list[Mark]()
        for key, shares, offset in sides:
            bars: list[tuple[float, float, Cell | None]] = [
                (centre + offset, shares[cell[1]], cell) for centre, cell in self.slots()
            ]
            if len(shares) > len(bars):
                bars.append((len(bars) + 0.5 + offset, np.delete(shares, self.columns).sum(), None))
            for x, share, cell in bars:
                marks.append(Area(rectangle(x - half, 0, x + half, share), colour_of(key), 0.4))
                if cell and (key == PREDICTIONS or not self._has_class):
                    marks.append(self.share_handle(key, cell, (x, share), 1))
                text = "≈0" if 0 < share < 1e-3 else rough(two_decimals(share))
                marks.append(Tag(text, (x, share), (0, -1), colour_of(key)))
        if len(self.shares) > len(self.columns):
            ticks.append((len(ticks) + 0.5, tr("rest")))
        legend: list[tuple[str, Colour]] = []
        if self._has_class:
            marks += self._class_marker(span[1])
        else:
            first, second = tr("student"), tr("teacher")
            if self._other == TARGETS:
                first, second = self._subject.named(tr("predicted"), tr("true"))
            legend = [(f"● {first}", "prediction"), (f"○ {second}", "target")]
        up = Scale(span, ticks=[(0, "0"), (0.5, "0.5"), (1, "1")] if span[1] < 2 else None)
        across = Scale((0, len(ticks)), ticks=ticks)
        return Pane(across, up, marks, self._chain_title(), legend=legend)

    def _chain_title(self) -> str:
        activation = self._scene.activation_function
        if self._link is SOFTMAX and activation is not IDENTITY:
            return tr("{activation}, then softmax", activation=activation.title)
        if self._link is SOFTMAX or activation.per_row:
            if (temperature := self._scene.temperature) != 1:
                return tr("softmax at T = {value}", value=rough(temperature))
            return tr("softmax p")
        return tr("probabilities p")

    def _class_marker(self, top: float) -> list[Mark]:
        """Dragged sideways, it makes another class the true one."""
        label, columns, row = (
            self._scene.tables[TARGETS].value((self._row, 0)),
            self.columns,
            self._row,
        )
        x = columns.index(int(label)) + 0.5 if label in columns else 0.0
        at = x, 0.92 * top

        def move(scene: Scene, x: float, _: float) -> Scene:
            column = columns[min(max(int(x), 0), len(columns) - 1)]
            return drag(scene, [(row, 0)], [column], TARGETS)

        text = tr("ignored") if self.is_ignored else tr("true class")
        side = 1 if x < len(columns) / 2 + 0.1 else -1
        band = Area(rectangle(x - 0.45, 0, x + 0.45, top), "target", 0.1 * (not self.is_ignored))
        if self._subject.is_slide:
            return [band, Tag(text, (x, top), (0, 1), "target", distance=0.1)]
        return [
            band,
            Handle(at, move, "target", "ring", TARGETS),
            Tag(text, at, (side, 0), "target", distance=0.6),
        ]

    def cost(self) -> Pane:
        column, frames = self.true_class or 0, self._subject.frames
        share, cost = self.shares[column], -self.logs[column]
        across = frames.span("share", [0, 1, share], (0.03, 0.03))
        up = frames.span("cost", [0, 4, cost], (0.04, 0.1))
        xs = np.geomspace(max(math.exp(-min(up[1], 20)), 1e-9), max(across[1] / 1.03, 1), 70)
        row_losses = self._subject.evaluation.row_losses
        actual = cost if row_losses is None else row_losses[self._row]
        marks: list[Mark] = [
            Stroke(points((share, 0), (share, cost)), "text", 0.6, "dotted"),
            self.share_handle(PREDICTIONS, (self._row, column), (share, cost), 0),
            Tag(tr("costs {value}", value=weighed(cost, actual)), (share, cost), is_bold=True),
        ]
        title = tr("−ln p of {name}", name=self._scene.labels.column(column))
        return Pane(Scale(across), Scale(up), marks, title, [Stroke(graph(xs, -np.log(xs)))])

    def split(self) -> Pane:
        """Cross-entropy as entropy and KL divergence, end to end."""
        parts = split_of(self.logs, self.true)
        if has_distribution(self._scene):
            parts = split(self._subject.evaluation, self._row)
        entropy, divergence = float(parts.entropy), round(float(parts.divergence), 12)
        name = Message("entropy of the target {value}")
        if self._other != TARGETS:
            name = Message("entropy of the teacher {value}")
        if parts.is_reversed:
            name = Message("entropy of the student {value}")
        total = entropy + divergence
        span = self._subject.frames.span("split", [0, 2, entropy, total], (0, 0.08))
        # Where the loss is the divergence alone, the entropy is only there to compare with.
        part = self.block.part
        is_charged = part.loss.entropy_shares(part.tables) is not None
        end = min(total, span[1])
        marks: list[Mark] = [
            Area(rectangle(0, -0.3, entropy, 0.3), "target", 0.6 if is_charged else 0.15),
            Area(rectangle(entropy, -0.3, end, 0.3), "text", 0.6),
            Tag(str(name.filled(value=rough(entropy))), (0, 0.3), (1, -1), "target", is_charged, 0),
            Tag(
                tr("KL divergence {value}", value=rough(divergence)),
                ((entropy + end) / 2, -0.3),
                (0, 1),
                is_bold=True,
                distance=0,
            ),
        ]
        across = Scale(span, tr("together: cross-entropy {value}", value=rough(total)))
        return Pane(across, Scale((-1.4, 1.4), ticks=[]), marks, self.block.title(self._row))


def _set_input(key: str, cell: Cell, scene: Scene, _: float, height: float) -> Scene:
    return drag(scene, [cell], [height], key)


def _logarithm(share: float) -> float:
    return round(math.log(max(share, _LEAST_SHARE)), 3)
