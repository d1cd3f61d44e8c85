"""A scene as the records that are saved. How a table is stored is up to the kind of file."""

import math
from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct
from msgspec.structs import asdict

from lossviz.analysis.compare.chart import AXES, losses_along
from lossviz.analysis.training.neuron import can_train
from lossviz.analysis.training.optimisers import optimiser_named
from lossviz.losses.activations import activation_named
from lossviz.losses.catalogue import can_compare, loss_named
from lossviz.scene.lesson import Change, Lesson, Step
from lossviz.scene.pages import (
    MOST_RUNS,
    MOST_STEPS,
    LossChart,
    Model,
    Models,
    PageSetups,
    Run,
    Training,
)
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message

Store = Callable[[Table], Raw]
Fetch = Callable[[Raw], Table]
Index = Annotated[int, Meta(ge=0)]


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class WeightsRecord(Record, tag="weights"):
    rows: Raw


class NumberRecord(Record, tag="number"):
    value: Literal["inf", "-inf", "nan"]


OptionRecord = bool | int | float | str | WeightsRecord | NumberRecord | None


class RunRecord(Record):
    loss: str
    activation: Literal["sigmoid"] | None
    optimizer: str
    rate: Annotated[float, Meta(ge=0)]


class TrainingRecord(Record):
    points: Raw
    start: tuple[float, float]
    steps: Annotated[int, Meta(ge=1, le=MOST_STEPS)]
    runs: Annotated[list[RunRecord], Meta(min_length=1, max_length=MOST_RUNS)]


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


class SceneRecord(Record):
    loss: str
    tables: dict[str, Raw]
    activation: str | None = None
    options: dict[str, OptionRecord] = {}
    class_names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()
    axes: tuple[tuple[Index, Index], ...] = ()
    training: TrainingRecord | None = None
    chart: ChartRecord | None = None
    models: ModelsRecord | None = None


class ChangeRecord(Record):
    loss: str
    activation: str | None = None
    options: dict[str, OptionRecord] = {}


class StepRecord(Record):
    caption: str
    panels: Annotated[tuple[str, ...], Meta(min_length=1)]
    scene: SceneRecord | None = None
    change: ChangeRecord | None = None
    cell: tuple[Index, Index] | None = None
    highlight: str = ""
    hidden: bool = False


class LessonRecord(Record):
    title: str
    steps: Annotated[list[StepRecord], Meta(min_length=1)]


def lesson_record(lesson: Lesson, store: Store) -> LessonRecord:
    steps = []
    for step in lesson.steps:
        scene = to_record(step.scene, store) if step.scene else None
        change = None
        if step.change:
            options = {k: _option_record(v, store) for k, v in step.change.options.items()}
            change = ChangeRecord(step.change.loss, step.change.activation, options)
        steps.append(
            StepRecord(
                step.caption, step.panels, scene, change, step.cell, step.highlight, step.hidden
            )
        )
    return LessonRecord(lesson.title, steps)


def lesson_from(record: LessonRecord, fetch: Fetch) -> Lesson:
    if record.steps[0].scene is None:
        raise InputError(Message("its first step has no scene."))
    steps = []
    for step in record.steps:
        change = None
        if own := step.change:
            loss_named(own.loss)
            activation_named(own.activation)
            change = Change(
                own.loss, own.activation, {k: _option(v, fetch) for k, v in own.options.items()}
            )
        scene = from_record(step.scene, fetch) if step.scene else None
        steps.append(
            Step(step.caption, step.panels, scene, change, step.cell, step.highlight, step.hidden)
        )
    return Lesson(record.title, tuple(steps))


def to_record(scene: Scene, store: Store) -> SceneRecord:
    tables = {key: store(table) for key, table in scene.tables.items()}
    options = {key: _option_record(value, store) for key, value in scene.options.items()}
    record = SceneRecord(
        scene.loss,
        tables,
        scene.activation,
        options,
        scene.class_names,
        scene.row_names,
        scene.axes,
    )
    if own := scene.pages.training:
        runs = [RunRecord(**vars(run)) for run in own.runs]
        record.training = TrainingRecord(store(own.points), own.start, own.steps, runs)
    if chart := scene.pages.chart:
        record.chart = ChartRecord(**vars(chart))
    if models := scene.pages.models:
        a, b = (
            ModelRecord(m.loss, m.activation, store(m.predictions), m.name) for m in models.sides
        )
        record.models = ModelsRecord((a, b), store(models.targets), models.class_names)
    return record


def from_record(record: SceneRecord, fetch: Fetch) -> Scene:
    scene = Scene(
        record.loss,
        {key: fetch(rows) for key, rows in record.tables.items()},
        record.activation,
        {key: _option(value, fetch) for key, value in record.options.items()},
        record.class_names,
        record.axes,
        PageSetups(
            _training_from(record.training, fetch) if record.training else None,
            _chart_from(record.chart) if record.chart else None,
            _models_from(record.models, fetch) if record.models else None,
        ),
        record.row_names,
    )
    for role in scene.loss_type.roles:
        if role.key not in scene.tables:
            raise InputError(Message("it lacks the table “{name}”.", name=role.key))
    activation_named(scene.activation)
    are_two = len(scene.axes) == len(set(scene.axes)) == 2
    if scene.axes and not (are_two and all(map(scene.predictions.has, scene.axes))):
        raise InputError(Message("its axes are not two cells of the predictions."))
    return scene


def _training_from(record: TrainingRecord, fetch: Fetch) -> Training:
    for run in record.runs:
        optimiser_named(run.optimizer)
        _require(can_train(loss_named(run.loss)), run.loss)
    runs = tuple(Run(**asdict(run)) for run in record.runs)
    return Training(fetch(record.points), record.start, record.steps, runs)


def _chart_from(record: ChartRecord) -> LossChart:
    _require(record.axis in AXES, record.axis)
    for name in record.losses:
        _require(loss_named(name) in losses_along(record.axis), name)
    low, high = AXES[record.axis].span
    return LossChart(record.axis, record.losses, min(max(record.probe, low), high))


def _models_from(record: ModelsRecord, fetch: Fetch) -> Models:
    for side in record.sides:
        activation_named(side.activation)
        _require(can_compare(loss_named(side.loss)), side.loss)
    a, b = (Model(m.loss, m.activation, fetch(m.predictions), m.name) for m in record.sides)
    return Models((a, b), fetch(record.targets), record.class_names)


def _require(holds: bool, name: str) -> None:
    if not holds:
        raise InputError(Message("“{name}” cannot be used on the page that names it.", name=name))


def _option_record(value: object, store: Store) -> OptionRecord:
    if isinstance(value, Table):
        return WeightsRecord(store(value))
    if isinstance(value, float) and not math.isfinite(value):
        return NumberRecord("nan" if math.isnan(value) else "inf" if value > 0 else "-inf")
    return value if value is None or isinstance(value, bool | int | float) else str(value)


def _option(record: OptionRecord, fetch: Fetch) -> object:
    if isinstance(record, WeightsRecord):
        return fetch(record.rows)
    return float(record.value) if isinstance(record, NumberRecord) else record
