"""What several readers say of a text that is no table."""

from lossviz.text.errors import InputError
from lossviz.text.message import Message


def no_numbers() -> InputError:
    return InputError(Message("There are no numbers in this."), code="no_numbers")


def shortened() -> InputError:
    return InputError(
        Message(
            "This was shortened with “...”, so numbers are missing. Print it whole with "
            "print(x.tolist()), or df.to_csv() for pandas."
        )
    )


def several_arrays(count: int) -> InputError:
    return InputError(Message("This holds {count} arrays. Give one at a time.", count=count))


def too_deep() -> InputError:
    return InputError(Message("The brackets are nested too deeply."))


def too_many_axes(shape: tuple[int, ...]) -> InputError:
    message = Message(
        "The shape {shape} has {count} axes. Explore takes that, but this table has only rows and "
        "columns."
    )
    return InputError(message.filled(shape=shape, count=len(shape)))


def array_left_out(name: str, shape: tuple[int, ...]) -> Message:
    return Message(
        "The array “{name}” has the shape {shape}, so it is left out.", name=name, shape=shape
    )


def ragged(row: int, count: int, usual: int) -> InputError:
    message = Message(
        "Row {row} has a different length: {count}, where the others have {usual}.",
        row=row,
        count=count,
        usual=usual,
    )
    return InputError(message)
