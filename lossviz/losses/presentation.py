"""How a loss is shown: its names, its example, its formula and its PyTorch code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

from lossviz.losses.activations import Activation
from lossviz.losses.arithmetic import Tables
from lossviz.text.labels import Cell
from lossviz.text.message import Message

# The name in PyTorch code of a table that holds classes.
CLASSES_NAME = "classes"
ANIMALS = ("cat", "dog", "pig")


class Picture(Enum):
    """What a loss is about. Each kind has a module in `analysis/pictures/`."""

    NUMBERS = auto()
    CLASSES = auto()
    YES_OR_NO = auto()
    MARGINS = auto()
    BELL = auto()
    COUNTS = auto()
    TRIPLET = auto()
    ANGLES = auto()
    MASKS = auto()
    BOXES = auto()


class Example(NamedTuple):
    """Numbers that show a loss at its most telling, given as to `evaluate`."""

    tables: Sequence[Any]
    options: Mapping[str, Any] = {}
    class_names: Sequence[str] = ()
    axes: Sequence[Cell] = ()
    row_names: Sequence[str] = ()


# Behind each activation: one term's slope in closed form, for each piece of it, as a template
# and as a function of p and y. A form is shown only where it equals the real gradient.
ShortForms = Mapping[Activation, Mapping[str, Callable[[float, float], float]]]
P_MINUS_Y = {"({p} − {y})": lambda p, y: p - y}
MINUS_Y = {"−{y}": lambda p, y: -y}


class Presentation(ABC):
    name: ClassVar[str]
    title: ClassVar[Message]
    when_to_use: ClassVar[Message]
    # What PyTorch, Keras and textbooks call it, for the selector's filter.
    aliases: ClassVar[str]
    # Names that also imply options.
    variants: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    # Its function in `torch.nn.functional`, where that is not `name` + "_loss".
    torch_name: ClassVar[str] = ""
    # Whether PyTorch would broadcast (N, 1) against (N,), and not refuse.
    torch_broadcasts: ClassVar[bool] = False
    example: ClassVar[Example]
    picture: ClassVar[Picture]
    # One sentence under the picture's title, on what is penalised.
    picture_note: ClassVar[Message]
    # The option that the picture draws, such as a margin or a threshold.
    pictured_option: ClassVar[str] = ""
    # For the picture: whether a gap costs its square, and a plainer loss to draw beside this one.
    costs_an_area: ClassVar[bool] = False
    plainer: ClassVar["type[Presentation] | None"] = None

    @abstractmethod
    def finish_text(self, sums: Sequence[str], divisor: float) -> str:
        """`finish` written out with the given numbers."""

    @abstractmethod
    def latex(self, tables: Tables, p: str) -> str:
        """The right-hand side of the formula, with `p` as the symbol of the first table."""

    def short_forms(self) -> ShortForms:
        return {}

    @classmethod
    def torch_function(cls) -> str:
        """Empty for a loss that PyTorch lacks, which has its own `torch_code`."""
        is_in_torch = cls.torch_code is Presentation.torch_code
        return (cls.torch_name or f"{cls.name}_loss") if is_in_torch else ""

    def torch_keywords(self) -> dict[str, object]:
        """The options that a call to `torch_function` states even at our default."""
        return {}

    def torch_code(self, p: str, y: str) -> str:
        """Python that sets `loss`, from the tables' names."""
        raise NotImplementedError


def bracketed(text: str) -> str:
    return f"({text})" if " " in text else text
