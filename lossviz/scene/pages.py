"""The set-up of the Train and Compare pages, which is part of the scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lossviz.losses.precision import FLOAT64
from lossviz.scene.table import Table

MOST_RUNS = 4
MOST_STEPS = 20_000
MOST_HELD_OUT = 0.5


@dataclass(frozen=True)
class Run:
    loss: str
    # On the outputs.
    activation: str | None
    optimizer: str
    rate: float
    hidden: tuple[int, ...] = ()
    hidden_activation: str = "tanh"
    # None for all the points at every step.
    batch_size: int | None = None
    weight_decay: float = 0.0
    # The loss's, stored as a scene stores its own.
    options: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    """How made-up points were drawn. Each amount runs from 0 to 1."""

    shape: str
    noise: float = 0.0
    wrong_labels: float = 0.0
    imbalance: float = 0.0


@dataclass(frozen=True)
class Training:
    # A column for each input, and the target last.
    points: Table
    # Of a model with two parameters, w and b. Any other starts from the `seed`.
    start: tuple[float, float]
    steps: int
    runs: tuple[Run, ...]
    column_names: tuple[str, ...] = ()
    # With these, the targets are classes. Targets that are all 0 or 1 are classes anyway.
    class_names: tuple[str, ...] = ()
    # For each input, the classes that it had while it was the target.
    input_class_names: tuple[tuple[str, ...], ...] = ()
    seed: int = 0
    # The share of the points that no run learns from.
    held_out: float = 0.0
    is_standardised: bool = False
    # The columns along the plot's two axes.
    plotted: tuple[int, int] = (0, 1)
    recipe: Recipe | None = None
    # Rows are numbered as they were made, and these are gone. So a row stays held out or not.
    removed: tuple[int, ...] = ()


@dataclass(frozen=True)
class LossChart:
    axis: str
    losses: tuple[str, ...]
    probe: float


@dataclass(frozen=True)
class Model:
    loss: str
    activation: str | None
    predictions: Table
    # The columns that it was imported from.
    name: str = ""


@dataclass(frozen=True)
class Models:
    sides: tuple[Model, Model]
    targets: Table
    class_names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Precision:
    """How the working computes. Everything else stays exact."""

    dtype: str = FLOAT64
    subtracts_largest: bool = True


@dataclass(frozen=True)
class PageSetups:
    """None stands for a page's opening example."""

    training: Training | None = None
    chart: LossChart | None = None
    models: Models | None = None
    working: Precision = Precision()
