"""Labels that name the classes of a header."""

import numpy as np

from lossviz.files.tables.sheet import Sheet
from lossviz.scene.entry import read_class


def matched_classes(sheet: Sheet, column: int, names: tuple[str, ...]) -> Sheet:
    """One column, once the names in it are classes."""
    values, texts = sheet.values[:, column].copy(), sheet.all_texts[:, column].copy()
    if names and all(name.isascii() and name.isdigit() for name in names):
        # Under the headers 1, 2, 3 the label 1 is the first class.
        numbers = np.array(names, dtype=np.float64)
        if np.isin(values, numbers).all():
            order = numbers.argsort()
            values = order[np.searchsorted(numbers[order], values)].astype(np.float64)
    classes = {text: read_class(text, names) for text in set(texts) if text}
    for row in np.flatnonzero(texts != ""):
        if (found := classes[texts[row]]) is not None:
            values[row], texts[row] = found, ""
    return Sheet(values[:, None], texts[:, None])
