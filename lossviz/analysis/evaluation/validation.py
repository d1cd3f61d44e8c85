"""Whether a scene can be evaluated, and if not, which cell is at fault and why."""

from collections.abc import Sequence

import numpy as np

from lossviz.analysis.evaluation.problem import Problem
from lossviz.losses import kinds
from lossviz.losses.activations import activation_for
from lossviz.losses.kinds import CORNER_NAMES, PREDICTIONS, TARGETS, Kind, Width
from lossviz.losses.likelihood import IGNORE_INDEX
from lossviz.losses.numerics import Array, Mask, first_cell, quietly, row_blocks
from lossviz.scene.scene import Scene
from lossviz.scene.swapping import looks_swapped
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import exact, with_signs


def unchecked_problem(scene: Scene) -> Problem:
    tables = [scene.tables[key].values for key in scene.roles]
    activation = scene.activation_function
    return Problem(activation, scene.configured_loss(), tables, 0, scene.outer_temperature())


def checked_problem(scene: Scene, touched: np.ndarray | None = None) -> Problem:
    """With `touched`, the other rows are known to be sound."""
    try:
        for key in scene.roles:
            _check_shape(scene, key)
        problem = unchecked_problem(scene)
        _check_cells(scene, touched)
    except InputError as error:
        if error.table != TARGETS or not looks_swapped(scene):
            raise
        message = Message("{cause} The two tables look swapped.", cause=error.message)
        raise InputError(message, code="swapped", table=TARGETS, cell=error.cell) from None
    problem.loss.check(problem.tables)
    for rows in _blocks(scene.predictions, touched) if scene.activation else ():
        if (outside := problem.part(rows).outside_domain()) is not None and outside.any():
            raise _activation_error(scene, problem, _first_among(rows, outside))
    return problem


def is_ignored(scene: Scene, rows: slice | np.ndarray) -> Mask:
    """A column that says which of these rows have the ignored class."""
    targets = scene.tables[scene.second_key].values
    if scene.kind(scene.second_key) is not kinds.CLASS:
        return np.zeros((len(targets), 1), bool)[rows]
    return targets[rows] == scene.loss_or_default.spare_class()


def _blocks(table: Table, touched: np.ndarray | None) -> Sequence[slice | np.ndarray]:
    return row_blocks(table.shape) if touched is None else [touched] * bool(len(touched))


def _check_cells(scene: Scene, touched: np.ndarray | None) -> None:
    spare_class = scene.loss_or_default.spare_class()
    for key in scene.roles:
        table, kind = scene.tables[key], scene.kind(key)
        for rows in _blocks(table, touched):
            if not (
                bad := _bad_cells(values := table.values[rows], kind, scene.labels, spare_class)
            ).any():
                continue
            if (bad := bad & ~(np.isnan(values) & is_ignored(scene, rows))).any():
                raise _cell_error(scene, key, _first_among(rows, bad), touched)


def _empty_rows(scene: Scene, touched: np.ndarray | None) -> np.ndarray:
    found, every = [], np.arange(scene.predictions.shape[0])
    for rows in _blocks(scene.predictions, touched):
        empty = (np.isnan(scene.tables[key].values[rows]).any(axis=1) for key in scene.roles)
        found.append(every[rows][np.any([*empty], axis=0) & ~is_ignored(scene, rows)[:, 0]])
    return np.concatenate(found)


def _first_among(rows: slice | np.ndarray, marked: Mask) -> Cell:
    row, column = first_cell(marked)
    return rows.start + row if isinstance(rows, slice) else int(rows[row]), column


def _activation_error(scene: Scene, problem: Problem, cell: Cell) -> InputError:
    # Every activation keeps the order within a row.
    crossed = cell_fault(scene.predictions, cell, kinds.BOX, scene.labels, None)
    if problem.loss.takes_boxes() and crossed:
        return fault(scene, PREDICTIONS, cell, crossed, "crossed")
    cause = Message(
        "{activation} turns it into {value}, which this loss does not take.",
        activation=scene.activation,
        value=f"{problem.row(cell[0]).activated()[0][0, cell[1]]:.4g}",
    )
    return fault(scene, PREDICTIONS, cell, cause, "bad_activation")


def cell_fault(
    table: Table, cell: Cell, kind: Kind, labels: Labels, spare_class: int | None
) -> Message | None:
    """What is wrong with one cell, whatever else is wrong."""
    values, column = np.array([[table.value(cell)]]), 0
    if isinstance(kind, kinds.Box) and table.has(cell):  # a corner is judged by the opposite one
        values, column = table.values[cell[0]][None], cell[1]
    is_bad = _bad_cells(values, kind, labels, spare_class)[0, column]
    return _cause(table, cell, kind, labels)[1] if is_bad else None


def fault(
    scene: Scene, key: str, cell: Cell, cause: Message, code: str, rows: np.ndarray | None = None
) -> InputError:
    """`rows` are all those that have NaN."""
    place = scene.labels.place(scene.roles[key].title, cell, scene.full_shape(key)[1])
    listed = [] if rows is None else rows.tolist()
    if len(listed) > 1:
        cause = Message(
            "{cause} In all, {count:,} of {total:,} rows have NaN.",
            cause=cause,
            count=len(listed),
            total=scene.predictions.shape[0],
        )
    message = Message("{place}: {cause}", place=place, cause=cause)
    return InputError(message, code=code, table=key, cell=cell, rows=listed)


def _check_shape(scene: Scene, key: str) -> None:
    role = scene.roles[key]
    (rows, columns), (own_rows, own_columns) = scene.predictions.shape, scene.tables[key].shape
    if scene.loss_type.takes_boxes() and own_columns != len(CORNER_NAMES):
        cause = Message("a box is the four numbers x1, y1, x2, y2, and this row has {count}.")
        cell = 0, min(own_columns - 1, len(CORNER_NAMES))
        raise fault(scene, key, cell, cause.filled(count=own_columns), "no_box")
    if role.width is Width.ONE and own_columns > 1:
        message = Message("{table}: this loss takes one number per row, not {count}.")
        message = message.filled(table=role.title, count=own_columns)
        raise InputError(message, code="one_per_row", table=key)
    if own_rows != rows:
        code, sizes = "rows_differ", [Counted("{n} row", "{n} rows", n) for n in (rows, own_rows)]
    elif own_columns != columns and scene.has_columns(key):
        code = "columns_differ"
        sizes = [Counted("{n} column", "{n} columns", n) for n in (columns, own_columns)]
    else:
        return
    message = Message("The tables do not match: {size} of {first}, but {own_size} of {table}.")
    first = scene.roles[PREDICTIONS].title
    message = message.filled(first=first, size=sizes[0], table=role.title, own_size=sizes[1])
    raise InputError(message, code=code, table=key)


@quietly
def _bad_cells(values: Array, kind: Kind, labels: Labels, spare_class: int | None) -> Mask:
    if kind.holds_classes:
        exists = (values >= 0) & (values < labels.columns) & (values == np.floor(values))
        return ~exists if spare_class is None else ~exists & (values != spare_class)
    empty = np.isnan(values)
    return empty if kind.domain == kinds.EVERYWHERE else empty | kind.outside(values)


def _cause(table: Table, cell: Cell, kind: Kind, labels: Labels) -> tuple[str, Message]:
    value = table.value(cell)
    shown = with_signs(exact(value))
    text = table.texts.get(cell)
    if text is not None:
        code = "unreadable"
        text = text if len(text) <= 40 else text[:40] + "…"
        if kind.holds_classes:
            cause = Message("“{text}” is not the name or number of a class.", text=text)
        else:
            cause = Message("“{text}” is not a number.", text=text)
    elif np.isnan(value):
        code, cause = "empty", Message("there is no number here (it is empty or NaN).")
    elif isinstance(kind, kinds.Box) and np.isfinite(value):
        code, near = "crossed", cell[1] - 2
        cause = Message(
            "{far} must exceed {near}, but {value} is not above {limit}.",
            far=CORNER_NAMES[cell[1]],
            near=CORNER_NAMES[near],
            value=shown,
            limit=with_signs(exact(table.value((cell[0], near)))),
        )
    elif not kind.holds_classes:
        code, cause = "out_of_domain", kind.complaint.filled(value=shown)
    elif not value.is_integer():
        code = "fractional_class"
        cause = Message("a class is a whole number, and {value} is not.", value=shown)
    else:
        code, last = "no_such_class", labels.columns - 1
        cause = Message("class {value} does not exist; the classes are 0 to {last}.")
        cause = cause.filled(value=shown, last=last)
    return code, cause


def _cell_error(scene: Scene, key: str, cell: Cell, touched: np.ndarray | None) -> InputError:
    code, cause = _cause(scene.tables[key], cell, scene.kind(key), scene.labels)
    if code == "empty":
        return fault(scene, key, cell, cause, code, _empty_rows(scene, touched))
    if code == "no_such_class" and _looks_one_based(scene, key):
        code = "labels_from_one"
        cause = Message("{cause} The labels look as if they start at 1.", cause=cause)
    elif code == "no_such_class" and _may_be_void(scene, key, cell):
        code = "void_label"
        cause = Message("{cause} If it marks rows to leave out, set ignore_index.", cause=cause)
    may_be_logits = code == "out_of_domain" and key == PREDICTIONS and not scene.activation
    if may_be_logits and (name := activation_for(scene.kind(key)).name):
        code = "missing_activation"
        cause = Message("{cause} If these are logits, add a {name}.", cause=cause, name=name)
    return fault(scene, key, cell, cause, code)


def _may_be_void(scene: Scene, key: str, cell: Cell) -> bool:
    """Whether it is the only label without a class, as 255 is in a mask."""
    labels, classes = np.asarray(scene.tables[key].values), scene.predictions.shape[1]
    is_offered = (
        IGNORE_INDEX.key in scene.loss_type.options() and IGNORE_INDEX.key not in scene.options
    )
    is_usual = labels[cell] in (-1, 255, classes)
    return (
        is_offered
        and is_usual
        and bool((labels[(labels < 0) | (labels >= classes)] == labels[cell]).all())
    )


def _looks_one_based(scene: Scene, key: str) -> bool:
    labels = scene.tables[key].values
    labels = labels[labels != scene.loss_or_default.spare_class()]
    return bool(labels.min() >= 1 and labels.max() == scene.predictions.shape[1])


def first_gap(scene: Scene, row: int) -> tuple[str, int]:
    """The table and column of a row's first NaN; or else the row's first prediction."""
    for key in scene.roles:
        if (gaps := np.isnan(np.asarray(scene.tables[key].values[row : row + 1]))).any():
            return key, int(gaps.argmax())
    return PREDICTIONS, 0
