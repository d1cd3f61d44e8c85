import sys

import numpy as np
import openpyxl
import pytest
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation

import lossviz
from lossviz.files.guess.reshaping import prepared
from lossviz.files.tables.reading import sheets_in_file
from tests.cases import assert_close

TABLE = [[0.5, 1], [-1.25, 0]]
EMPTY = [np.nan, np.nan]


def read_workbook(folder, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(folder / "a.xlsx")
    (sheet,) = sheets_in_file(folder / "a.xlsx")
    return sheet


@pytest.mark.parametrize("row", [["#N/A", "#N/A"], ["#DIV/0!", None], ["=1+1", "=A1"]])
@pytest.mark.parametrize("place", range(3))
def test_a_row_without_values_is_marked(tmp_path, row, place):
    rows = [[], [None, "p", "y"], *([None, *r] for r in [*TABLE[:place], row, *TABLE[place:]])]
    sheet = read_workbook(tmp_path, rows)
    assert_close(sheet.values, [*TABLE[:place], EMPTY, *TABLE[place:]])
    assert (sheet.columns, bool(sheet.remarks)) == (("p", "y"), row[0].startswith("="))


def test_whole_columns_may_be_filtered_and_styled(tmp_path):
    def decorate(sheet):
        sheet.auto_filter.ref = everything = "A1:XFD1048576"
        sheet.add_data_validation(DataValidation(type="decimal", sqref=everything))
        sheet.conditional_formatting.add(everything, CellIsRule(operator="equal", formula=["1"]))
        sheet.column_dimensions["A"].font = sheet["Z1048576"].font = Font(bold=True)

    assert read_workbook(tmp_path, [["p", "y"], *TABLE], decorate).values.tolist() == TABLE


def test_a_text_cell_does_not_change_a_workbooks_numbers(tmp_path):
    sheet = read_workbook(tmp_path, [["p", "tags"], [36.873, "1,2"], [33.323, "3,4"]])
    assert sheet.values[:, 0].tolist() == [36.873, 33.323]


def test_merged_labels_are_repeated_but_a_title_is_not(tmp_path):
    def merge(sheet):
        for cells in ("A1:D1", "B2:C2", "A4:A5"):
            sheet.merge_cells(cells)

    rows = [
        ["Title"],
        ["batch", "p", None, "y"],
        [None, "cat", "dog"],
        [7, 0.5, 0.5, 1],
        [None, 0.2, 0.8, 0],
    ]
    sheet = read_workbook(tmp_path, rows, merge)
    assert sheet.columns == ("batch", "p cat", "p dog", "y")
    assert sheet.values[:, 0].tolist() == [7, 7]


@pytest.mark.parametrize("dtype", ["float16", ">f8", ">i4", "bool", "U5", "S5"])
def test_every_kind_of_stored_number(tmp_path, dtype):
    np.save(tmp_path / "a.npy", np.asfortranarray([[1, 1, 0], [0, 1, 0]]).astype(dtype))
    assert lossviz.read_table(tmp_path / "a.npy").values.tolist() == [[1, 1, 0], [0, 1, 0]]


@pytest.mark.parametrize("extra", [3, np.zeros((2, 5, 5)), np.array([{}])])
def test_an_extra_array_is_left_out_with_a_remark(tmp_path, extra):
    np.savez(tmp_path / "a.npz", z=TABLE, extra=extra, y=["cat", "dog"])
    sheets = prepared(sheets_in_file(tmp_path / "a.npz"))
    assert [sheet.name for sheet in sheets] == ["z", "y"]
    assert "“extra”" in str(*sheets[0].remarks)


def test_the_array_that_remains_is_not_passed_off_as_the_only_one(tmp_path):
    np.savez(tmp_path / "a.npz", z=np.zeros((2, 2, 2)), y=[1, 0], epoch=3)
    with pytest.raises(lossviz.InputError, match="Choose one"):
        lossviz.read_table(tmp_path / "a.npz")
    assert lossviz.read_table(tmp_path / "a.npz", sheet="epoch").values == 3
    assert lossviz.read_table(tmp_path / "a.npz", sheet="z").values.shape == (2, 2, 2)


def test_a_library_that_cannot_be_loaded_is_not_called_a_damaged_file(tmp_path, monkeypatch):
    openpyxl.Workbook().save(path := tmp_path / "a.xlsx")
    monkeypatch.delitem(sys.modules, "lossviz.files.tables.workbook", raising=False)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(lossviz.InputError, match=r"a\.xlsx needs a library .*python_calamine"):
        lossviz.read_table(path)
