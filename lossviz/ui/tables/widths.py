"""How wide the columns of a table need to be."""

import math

from lossviz.losses.kinds import CLASS
from lossviz.text.labels import legible
from lossviz.text.numbers import decimals_needed, in_column
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import CellModel
from lossviz.ui.widgets.grid import ARROW_WIDTH, BADGE_WIDTH, PADDING, SMALL_TEXT

# In ems. A column cannot widen during a drag, so it keeps room for the −0.1234 that a drag writes,
# as long as all the columns together stay within `_SPARE`.
_LEAST, _ROOMY, _MOST, _SPARE = 2.8, 5.3, 7.5, 17.6
_ROWS_READ, _COLUMNS_READ, _CLASSES_READ = 12, 8, 30


def needed_width(model: CellModel, theme: Theme, top: int, left: int, is_tight: bool) -> int:
    """From the cells near this corner, so that the table's size does not matter."""
    own, px = model.format, theme.px
    rows = range(own.shape[0])[: top + _ROWS_READ][-_ROWS_READ:]
    columns = own.order.columns_at(range(own.shape[1])[: left + _COLUMNS_READ][-_COLUMNS_READ:])
    texts = {text for column in model.columns_of(rows, columns) for text in _widest(column)}
    if own.kind is CLASS and own.labels.names:  # any of them may scroll into view
        texts.update(map(own.labels.indexed, range(own.labels.columns)[:_CLASSES_READ]))
    names = map(own.labels.column, columns if own.has_names and own.shape[1] > 1 else ())
    arrow = px(ARROW_WIDTH) * (own.kind is CLASS)
    beside = px(BADGE_WIDTH) * bool(own.marks) + arrow + px(PADDING)
    widths = [theme.metrics().horizontalAdvance(text) + beside for text in texts]
    widths += map(
        theme.metrics(SMALL_TEXT).horizontalAdvance, [*names, legible(own.labels.given_name(0))]
    )
    is_all_read = (len(rows), len(columns)) == own.shape
    least = max(min(_SPARE / own.shape[1] if is_all_read else math.inf, _ROOMY), _LEAST)
    least = _LEAST if is_tight else least
    return min(max(max(widths) + px(PADDING) + 2, px(least)), px(_MOST) + 3 * arrow)


def _widest(contents: list[float | str]) -> list[str]:
    """Digits are all as wide as each other, but letters are not."""
    numbers = [each for each in contents if not isinstance(each, str)]
    decimals = decimals_needed(numbers)
    longest = max((in_column(each, decimals) for each in numbers), key=len, default="")
    return [longest, *(each for each in contents if isinstance(each, str))]
