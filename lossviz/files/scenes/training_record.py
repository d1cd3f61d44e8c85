"""The Train page's set-up as it is saved."""

from typing import Annotated

from msgspec import Meta, Raw, field
from msgspec.structs import asdict

from lossviz.analysis.training.learner import can_train
from lossviz.analysis.training.network import checked_network
from lossviz.analysis.training.optimisers import optimiser_named
from lossviz.analysis.training.points import MOST_CLASSES
from lossviz.analysis.training.shapes import SHAPES
from lossviz.files.scenes.record_parts import (
    Fetch,
    Index,
    OptionRecords,
    Record,
    Store,
    converted,
    option_records,
    options_from,
    require,
)
from lossviz.losses.activations import activation_named
from lossviz.losses.catalogue import loss_named
from lossviz.scene.pages import MOST_HELD_OUT, MOST_RUNS, MOST_STEPS, Recipe, Run, Training

Size = Annotated[float, Meta(ge=0)]
ClassNames = Annotated[tuple[str, ...], Meta(max_length=MOST_CLASSES)]
Share = Annotated[float, Meta(ge=0, le=1)]


class RunRecord(Record):
    loss: str
    activation: str | None
    optimizer: str
    rate: Size
    hidden: tuple[int, ...] = ()
    hidden_activation: str = "tanh"
    batch_size: Annotated[int, Meta(ge=1)] | None = None
    weight_decay: Size = 0.0
    options: OptionRecords = field(default_factory=dict)


class RecipeRecord(Record):
    shape: str
    noise: Share = 0.0
    wrong_labels: Share = 0.0
    imbalance: Share = 0.0


class TrainingRecord(Record):
    points: Raw
    start: tuple[float, float]
    steps: Annotated[int, Meta(ge=1, le=MOST_STEPS)]
    runs: Annotated[list[RunRecord], Meta(min_length=1, max_length=MOST_RUNS)]
    column_names: tuple[str, ...] = ()
    class_names: ClassNames = ()
    input_class_names: tuple[ClassNames, ...] = ()
    seed: Annotated[int, Meta(ge=0, lt=2**32 - 1)] = 0
    held_out: Annotated[float, Meta(ge=0, le=MOST_HELD_OUT)] = 0.0
    is_standardised: bool = False
    plotted: tuple[Index, Index] = (0, 1)
    recipe: RecipeRecord | None = None
    removed: tuple[Annotated[int, Meta(ge=0, lt=2**32)], ...] = ()


def training_record(training: Training, store: Store) -> TrainingRecord:
    runs = [
        RunRecord(**converted(vars(run), options=option_records(run.options, store)))
        for run in training.runs
    ]
    recipe = training.recipe and RecipeRecord(**vars(training.recipe))
    points = store(training.points)
    return TrainingRecord(**converted(vars(training), points=points, runs=runs, recipe=recipe))


def training_from(record: TrainingRecord, fetch: Fetch) -> Training:
    for run in record.runs:
        optimiser_named(run.optimizer)
        activation_named(run.activation)
        checked_network(1, run.hidden, 1, run.hidden_activation)
        require(can_train(loss_named(run.loss)), run.loss)
    if record.recipe:
        require(record.recipe.shape in SHAPES, record.recipe.shape)
    runs = tuple(
        Run(**converted(asdict(run), options=options_from(run.options, fetch)))
        for run in record.runs
    )
    recipe = record.recipe and Recipe(**asdict(record.recipe))
    points = fetch(record.points)
    return Training(**converted(asdict(record), points=points, runs=runs, recipe=recipe))
