"""A scene as the records that are saved."""

from itertools import pairwise
from typing import Annotated, Literal, cast

from msgspec import Meta, Raw, field
from msgspec.structs import asdict

from lossviz.analysis.compare.chart import AXES, losses_along
from lossviz.files.scenes.migrations import with_neuron
from lossviz.files.scenes.record_parts import (
    Fetch,
    Index,
    OptionRecords,
    Record,
    Store,
    option_records,
    options_from,
    require,
)
from lossviz.files.scenes.training_record import TrainingRecord, training_from, training_record
from lossviz.losses.activations import activation_named
from lossviz.losses.catalogue import can_compare, loss_named
from lossviz.losses.precision import FLOAT64
from lossviz.scene.layout import Layout
from lossviz.scene.pages import LossChart, Model, Models, PageSetups, Precision
from lossviz.scene.scene import Scene
from lossviz.scene.table import MAX_CELLS
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# NumPy's own limit.
_MOST_AXES = 64
Dtype = Literal["float64", "float32", "bfloat16", "float16"]


class ChartRecord(Record):
    axis: str
    losses: tuple[str, ...]
    probe: float


class ModelRecord(Record):
    loss: str
    activation: str | None
    predictions: Raw
    name: str = ""


class ModelsRecord(Record):
    sides: tuple[ModelRecord, ModelRecord]
    targets: Raw
    class_names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()


class LayoutRecord(Record):
    axis: Index
    inner: tuple[Annotated[int, Meta(ge=1, le=MAX_CELLS)], ...] = ()
    removed: tuple[Annotated[int, Meta(ge=0, lt=2**40)], ...] = ()
    item_names: tuple[str, ...] = ()
    is_guessed: bool = False


class PrecisionRecord(Record):
    dtype: Dtype
    subtracts_largest: bool


class SceneRecord(Record):
    loss: str
    tables: dict[str, Raw]
    activation: str | None = None
    options: OptionRecords = field(default_factory=dict)
    class_names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()
    axes: tuple[tuple[Index, Index], ...] = ()
    layout: LayoutRecord | None = None
    dtype: Dtype | None = None
    working: PrecisionRecord | None = None
    train: TrainingRecord | None = None
    # In its place in formats 1 and 2.
    training: TrainingRecord | None = None
    chart: ChartRecord | None = None
    models: ModelsRecord | None = None


def to_record(scene: Scene, store: Store) -> SceneRecord:
    tables = {key: store(table) for key, table in scene.tables.items()}
    options = option_records(scene.options, store)
    record = SceneRecord(
        scene.loss,
        tables,
        scene.activation,
        options,
        scene.class_names,
        scene.row_names,
        scene.axes,
        LayoutRecord(**vars(scene.layout)) if scene.layout else None,
    )
    if scene.dtype != FLOAT64:
        record.dtype = cast(Dtype, scene.dtype)
    if scene.pages.working != Precision():
        record.working = PrecisionRecord(**vars(scene.pages.working))
    if own := scene.pages.training:
        record.train = training_record(own, store)
    if chart := scene.pages.chart:
        record.chart = ChartRecord(**vars(chart))
    if models := scene.pages.models:
        a, b = (
            ModelRecord(m.loss, m.activation, store(m.predictions), m.name) for m in models.sides
        )
        record.models = ModelsRecord(
            (a, b), store(models.targets), models.class_names, models.row_names
        )
    return record


def from_record(record: SceneRecord, fetch: Fetch) -> Scene:
    scene = Scene(
        record.loss,
        {key: fetch(rows) for key, rows in record.tables.items()},
        record.activation,
        options_from(record.options, fetch),
        record.class_names,
        record.axes,
        PageSetups(
            training_from(record.train, fetch) if record.train else None,
            _chart_from(record.chart) if record.chart else None,
            _models_from(record.models, fetch) if record.models else None,
            Precision(**asdict(record.working)) if record.working else Precision(),
        ),
        record.row_names,
        _layout_from(record.layout) if record.layout else None,
        record.dtype or FLOAT64,
    )
    for role in scene.loss_type.roles:
        if role.key not in scene.tables:
            raise InputError(Message("it lacks the table “{name}”.", name=role.key))
    activation_named(scene.activation)
    are_two = len(scene.axes) == len(set(scene.axes)) == 2
    if scene.axes and not (are_two and all(map(scene.predictions.has, scene.axes))):
        raise InputError(Message("its axes are not two cells of the predictions."))
    return with_neuron(scene, training_from(record.training, fetch)) if record.training else scene


def _layout_from(record: LayoutRecord) -> Layout:
    layout = Layout(**asdict(record))
    is_ordered = all(a < b for a, b in pairwise(layout.removed))
    fits = layout.axis <= len(layout.inner) + 1 < _MOST_AXES and layout.item_size <= MAX_CELLS
    if not (fits and is_ordered):
        raise InputError(Message("its layout is that of no tensor."))
    return layout


def _chart_from(record: ChartRecord) -> LossChart:
    require(record.axis in AXES, record.axis)
    for name in record.losses:
        require(loss_named(name) in losses_along(record.axis), name)
    low, high = AXES[record.axis].span
    return LossChart(record.axis, record.losses, min(max(record.probe, low), high))


def _models_from(record: ModelsRecord, fetch: Fetch) -> Models:
    for side in record.sides:
        activation_named(side.activation)
        require(can_compare(loss_named(side.loss)), side.loss)
    a, b = (Model(m.loss, m.activation, fetch(m.predictions), m.name) for m in record.sides)
    return Models((a, b), fetch(record.targets), record.class_names, record.row_names)
