"""From any text or file to its sheets, and the two public readers."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lossviz.files.disk import reading_from
from lossviz.files.tables import binary, printouts
from lossviz.files.tables.arrays import read_arrays
from lossviz.files.tables.brackets import has_list, looks_like_arrays
from lossviz.files.tables.columns import matched_classes
from lossviz.files.tables.delimited import read_delimited
from lossviz.files.tables.encoding import decoded
from lossviz.files.tables.json_records import read_records
from lossviz.files.tables.marks import comma_question
from lossviz.files.tables.parquet import read_parquet
from lossviz.files.tables.refusals import no_numbers, several_arrays
from lossviz.files.tables.sheet import Progress, Reading, Sheet
from lossviz.files.tables.totals import without_totals
from lossviz.losses.numerics import Array, first_cell
from lossviz.text.errors import InputError
from lossviz.text.headers import class_names
from lossviz.text.message import Message
from lossviz.text.numbers import plain_punctuation

MOST_BYTES = 300_000_000
_PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".ckpt")
_RAW = (".npy", ".npz", ".safetensors", ".parquet", ".pq")
# No-break spaces that part two numbers, and not the thousands of one.
_SPACED_APART = re.compile(r"\d[\xa0\u202f](?!\d{3}\b)[-\d]|[.,]\d+[\xa0\u202f]\d")
_MARKS = {"【": "[", "】": "]", "、": ",", "\ufeff": "", "\u200b": ""}


@dataclass(frozen=True, eq=False)
class Numbers:
    # An array keeps its shape, and cells make two axes. NaN is an empty cell.
    values: Array
    # The names in the header; empty without one.
    columns: list[str]
    # A sentence for each thing that was left out, such as a row of totals.
    remarks: list[str]


def parse_table(text: str) -> Numbers:
    """Read pasted numbers: a printed tensor, a list, spreadsheet cells or CSV. Nothing is run."""
    sheets = sheets_in_text(text)
    if len(sheets) > 1:
        raise several_arrays(len(sheets))
    return _numbers(sheets[0])


def read_table(path: str | os.PathLike[str], sheet: str | None = None) -> Numbers:
    """Read a file of tables or arrays. `sheet` names one of several sheets or arrays."""
    sheets = sheets_in_file(Path(path), Reading(sheet=sheet))
    numeric = [each for each in sheets if not np.isnan(each.values).all()] or sheets
    chosen = numeric if sheet is None else [each for each in sheets if each.name == sheet]
    # An array that was left out may be the one that is wanted.
    if len(chosen) != 1 or (sheet is None and chosen[0].axes and chosen[0].remarks):
        names = ", ".join(repr(each.name) for each in sheets)
        raise InputError(Message("This file holds {names}. Choose one with sheet=.", names=names))
    return _numbers(chosen[0])


def is_one_cell(text: str) -> bool:
    return len(text) < 100 and not re.search(r"[\s,;|\[\](]", plain_punctuation(text).strip())


def sheets_in_text(
    text: str,
    reading: Reading = Reading(),
    progress: Progress = lambda share: None,
    asks_freely: bool = False,
) -> list[Sheet]:
    _check_length(len(text), MOST_BYTES)
    if "```" in text[:200]:  # copied from a chat or a README
        text = re.sub(r"(?m)^```.*", "", text)
    if records := read_records(text.removeprefix("\ufeff"), progress):
        return [without_totals(records, reading)]
    if not text.isascii():
        has_spaces = "\xa0" in text or "\u202f" in text
        if has_spaces and "[" not in text and not _SPACED_APART.search(text):
            text = re.sub(r"(?<=\d)[\xa0\u202f](?=\d{3}\b)", "", text)  # 1 234 is one number
        text = plain_punctuation(text)
        for mark, plain in _MARKS.items():  # far faster than `translate` on a long text
            text = text.replace(mark, plain)
    if len(text) < 10_000 and "\n" not in text.strip():
        if doubtful := re.search(r"(?:^|\[)(-?\d+,\d+)(, -?\d+,\d+)+(?:\]|$)", text.strip()):
            raise InputError(comma_question(doubtful[1], reading, may_separate=False).question)
        # One typed line may have a label, or both of MATLAB's separators.
        typed = re.fullmatch(r"([^\W\d]+\s*[:=]\s*)?([-+\d.e,; ]+)", text.strip())
        if typed and (typed[1] or re.search(r"\.\d+,.*;", text)):
            text = f"[{typed[2]}]"
    if printouts.has_prompts(text):
        text = _wanted_from_console(text)
    if looks_like_arrays(bracketed := printouts.with_brackets(text)):
        return read_arrays(bracketed, reading, progress)
    return [read_delimited(text, reading, progress, asks_freely)]


def _wanted_from_console(text: str) -> str:
    """What a console printed. The commands count only if it printed no array and they hold one."""
    output = printouts.printed(text, with_labels=True)
    bracketed = printouts.with_brackets(output)
    whole = printouts.typed_and_printed(text)
    if not has_list(bracketed) and has_list(whole) and not re.search(r"\d\s+-?\d", output):
        return whole
    return output if looks_like_arrays(bracketed) else printouts.printed(text, with_labels=False)


def sheets_in_file(
    path: Path,
    reading: Reading = Reading(),
    progress: Progress = lambda share: None,
    asks_freely: bool = False,
) -> list[Sheet]:
    reading = reading._replace(is_file=True)
    with reading_from(path):
        suffix = path.suffix.lower()
        if suffix in _PICKLES:
            raise InputError(
                Message(
                    "This is a pickle, which can run code and so is never opened. Save the tensors "
                    'another way: numpy.savez("batch.npz", logits=logits.detach().float().cpu(), '
                    "labels=labels.cpu())"
                )
            )
        _check_length(path.stat().st_size, binary.MOST_UNPACKED if suffix in _RAW else MOST_BYTES)
        match suffix:
            case ".xlsx" | ".xlsm":
                from lossviz.files.tables.workbook import read_workbook

                return read_workbook(path, reading, progress)
            case ".npy":
                return binary.read_npy(path)
            case ".npz":
                return binary.read_npz(path, reading)
            case ".safetensors":
                return binary.read_safetensors(path, reading)
            case ".parquet" | ".pq":
                return read_parquet(path)
        return sheets_in_text(decoded(path.read_bytes(), reading), reading, progress, asks_freely)


def _check_length(size: int, most: int) -> None:
    if size > most:
        raise InputError(Message("It is larger than {limit} MB.", limit=most // 10**6))


def _numbers(sheet: Sheet) -> Numbers:
    """A column of names becomes classes, if the header has those names."""
    if sheet.texts is not None and sheet.columns:
        values, texts = sheet.values.copy(), sheet.texts.copy()
        worded = list(filter(sheet.is_text, range(sheet.width)))
        names = class_names([n for c, n in enumerate(sheet.columns) if c not in worded])
        for column in worded:
            classes = matched_classes(sheet, column, names)
            values[:, [column]], texts[:, [column]] = classes.values, classes.texts
        sheet = replace(sheet, values=values, texts=texts)
    if sheet.texts is not None and (unread := sheet.texts != "").any():
        row, column = first_cell(unread)
        text = sheet.texts[row, column][:40]
        name = f"“{sheet.columns[column]}”" if sheet.columns else column
        message = Message("Row {row}, column {column}: “{text}” is not a number.")
        raise InputError(message.filled(row=row + 1, column=name, text=text))
    if np.isnan(sheet.values).all() and sheet.axes is None:
        raise no_numbers()
    values = sheet.tensor(sheet.values).astype(np.float64)
    return Numbers(values, list(sheet.columns), list(map(str, sheet.remarks)))
