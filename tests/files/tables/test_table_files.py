import csv
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.built_in.examples import examples
from lossviz.files.guess.choosing import guess
from lossviz.files.guess.reshaping import prepared
from lossviz.files.results_csv import export_results
from lossviz.files.tables.reading import sheets_in_file, sheets_in_text
from lossviz.scene.entry import name_class, type_cells
from lossviz.scene.layout import Layout
from tests.cases import assert_close

TABLE = [[0.5, 1], [-1.25, 0]]
START = examples()["cross-entropy"].scene


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        "预测,标签\n0.5,1\n-1.25,0\n",
        "预测;标签\r\n0,5;1\r\n-1,25;0\r\n",
        "第三次测验\n\n预测\t标签\n0.5\t1\n\n-1.25\t0\n\n",
        ",预测,标签\r0,0.5,1\r1,-1.25,0",
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    table = lossviz.read_table(tmp_path / "a.csv")
    assert (table.values.tolist(), table.columns) == (TABLE, ["预测", "标签"])


def test_a_workbook_with_a_title_and_an_empty_cell(tmp_path):
    rows = [["Results"], [], [None, "p", "y"], [None, 0.5, None], [None, -1.25, False]]
    assert_close(
        lossviz.read_table(workbook(tmp_path / "a.xlsx", one=rows)).values,
        [[0.5, np.nan], [-1.25, 0]],
    )


def test_several_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", one=[[1, 2]], two=TABLE)
    with pytest.raises(lossviz.InputError, match="'one', 'two'"):
        lossviz.read_table(path)
    assert lossviz.read_table(path, sheet="two").values.tolist() == TABLE


def test_numpy_files_and_no_pickles(tmp_path):
    np.save(tmp_path / "a.npy", np.float32(TABLE))
    assert lossviz.read_table(tmp_path / "a.npy").values.tolist() == TABLE
    np.save(tmp_path / "b.npy", np.array([{}]))
    with pytest.raises(lossviz.InputError, match="Pickles"):
        lossviz.read_table(tmp_path / "b.npy")


def test_too_much_is_refused(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(file, header)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = 1, 2
    book.save(tmp_path / "far.xlsx")
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w") as archive:
        archive.writestr("xl/a.xml", "")
        archive.infolist()[0].file_size = 10**9
    with (tmp_path / "long.csv").open("wb") as file:
        file.truncate(300_000_001)
    causes = {
        "a.npy": "60,000,000",
        "far.xlsx": "60,000,000",
        "bomb.xlsx": "unpacks",
        "long.csv": "300 MB",
        "none.csv": "Could not read",
    }
    for name, cause in causes.items():
        with pytest.raises(lossviz.InputError, match=cause):
            lossviz.read_table(tmp_path / name)


def test_damaged_files_only_ever_raise_input_error(tmp_path):
    np.save(tmp_path / "a.npy", TABLE)
    np.savez_compressed(tmp_path / "a.npz", a=TABLE)
    random = np.random.default_rng(0)
    for path in (tmp_path / "a.npy", tmp_path / "a.npz", workbook(tmp_path / "a.xlsx", a=TABLE)):
        whole = path.read_bytes()
        for cut in random.integers(len(whole) - 1, size=30):
            path.write_bytes(whole[:cut])
            with pytest.raises(lossviz.InputError):
                lossviz.read_table(path)


def guessed(sheets):
    (pairing,), question = guess(prepared(sheets))
    assert question is None
    return pairing.scene()


@pytest.mark.parametrize(
    ("text", "loss", "names", "targets"),
    [
        (
            ",logit_cat,logit_dog,pred,label\n0,2.5,-1.5,0,dog\n1,0.5,1.5,1,cat",
            "cross_entropy",
            ("cat", "dog"),
            [1, 0],
        ),
        (
            "id,file,y_true,cat,dog\n7,a.png,1,0.25,0.75\n8,b.png,0,0.5,0.5",
            "categorical_cross_entropy",
            ("cat", "dog"),
            [1, 0],
        ),
        (
            "P(1),P(2),class\n0.25,0.75,2\n0.5,0.5,1",
            "categorical_cross_entropy",
            ("1", "2"),
            [1, 0],
        ),
        ("y_true,y_pred\n3.5,2.5\n1,1", "mse", (), [3.5, 1]),
        ("0.25\t1\n0.5\t0", "bce", (), [1, 0]),
        (
            "labels: tensor([1, 0]) logits: tensor([[2., 1.], [0., 3.]])",
            "cross_entropy",
            (),
            [1, 0],
        ),
        ("(tensor([2., -1.]), tensor([1, 0]))", "bce_with_logits", (), [1, 0]),
    ],
)
def test_the_guess(text, loss, names, targets):
    scene = guessed(sheets_in_text(text))
    assert (scene.loss, scene.class_names) == (loss, names)
    assert scene.tables["targets"].values.ravel().tolist() == targets
    assert np.isfinite(Evaluation(scene).value)


def test_exported_results_are_safe_in_excel_and_come_back(tmp_path):
    scene = type_cells(name_class(START, 0, "=1+1"), "predictions", {(0, 1): "-inf"})
    evaluation, path = Evaluation(scene), tmp_path / "out.csv"
    export_results(evaluation, path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert not any(
        cell.startswith(("=", "+", "@", "-i")) for row in [header, *rows] for cell in row
    )
    table = lossviz.read_table(path).values
    assert_close(table[:, 5].mean(), evaluation.value)
    assert_close(table[:, 6:], evaluation.gradient())
    assert guessed(sheets_in_file(path)) == replace(scene, layout=Layout())


@pytest.mark.parametrize(("text", "encoding"), [("p\n−1.25", "utf-8"), ("Größe\n-1.25", "cp1252")])
def test_one_odd_character_does_not_change_the_encoding(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    table = lossviz.read_table(tmp_path / "a.csv")
    assert (table.columns, table.values.item()) == (text.split()[:1], -1.25)


def test_a_single_column_keeps_its_rows_in_place(tmp_path):
    path = workbook(tmp_path / "a.xlsx", one=[["Title"], [], ["p"], [0.1], ["#DIV/0!"], [0.3]])
    assert_close(lossviz.read_table(path).values, [[0.1], [np.nan], [0.3]])
    (tmp_path / "series.csv").write_text("0\n0.1\n0.2\n")
    with pytest.raises(lossviz.InputError, match="names that pandas gives"):
        lossviz.read_table(tmp_path / "series.csv")
