"""The set-up of the Train and Compare pages, which is part of the scene."""

from dataclasses import dataclass

from lossviz.scene.table import Table

MOST_RUNS = 4
MOST_STEPS = 5000


@dataclass(frozen=True)
class Run:
    loss: str
    activation: str | None
    optimizer: str
    rate: float


@dataclass(frozen=True)
class Training:
    # Two columns: the input x and the target y.
    points: Table
    start: tuple[float, float]
    steps: int
    runs: tuple[Run, ...]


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


@dataclass(frozen=True)
class PageSetups:
    """None stands for a page's opening example."""

    training: Training | None = None
    chart: LossChart | None = None
    models: Models | None = None
