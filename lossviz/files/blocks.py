"""Blocks of cells on the clipboard, in the tab-separated form that spreadsheets use."""

import re

from lossviz.scene.table import check_size
from lossviz.text.labels import Cell


def write_block(rows: list[list[str]]) -> str:
    return "\n".join("\t".join(row) for row in rows)


def read_block(text: str, corner: Cell) -> dict[Cell, str]:
    """The text of each cell, with the block's first cell at `corner`."""
    check_size(text.count("\t") + text.count("\n"))
    lines = text.strip("\r\n").splitlines()
    rows = [
        line.split("\t") if "\t" in text else re.split(r"(?<=[\d.]),? +(?=[-+\d.])", line)
        for line in lines
    ]
    return {
        (corner[0] + row, corner[1] + column): cell
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
    }
