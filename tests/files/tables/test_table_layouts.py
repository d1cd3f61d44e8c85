"""Headers, indexes, totals, empty rows, number marks and encodings."""

import numpy as np
import pytest

import lossviz
from lossviz.files.tables.reading import sheets_in_file, sheets_in_text
from lossviz.files.tables.sheet import AmbiguousError
from lossviz.text.numbers import plain_punctuation
from tests.cases import assert_close

TABLE = [[0.5, -1.25], [2, 3]]
SHOPS = "shop,actual,predicted\na,24.14,22.53\nb,31.21,33.32\nc,29.82,31.49\n"
PLAIN = "actual,predicted\n24.14,22.53\n31.21,33.32\n29.82,31.49\n"


def every_reading(read, source):
    with pytest.raises(AmbiguousError) as doubt:
        read(source)
    return [read(source, reading)[0] for reading in doubt.value.readings.values()]


@pytest.mark.parametrize(
    ("text", "columns", "values"),
    [
        ("True,Predicted\n0.5,-1.25\n2,3", ["True", "Predicted"], TABLE),
        ("True\n1\n0", ["True"], [[1], [0]]),
        ("True,p\nTrue,0.5\nFalse,2", ["True", "p"], [[1, 0.5], [0, 2]]),
        ("None,Mild\n0.5,-1.25\n2,3", ["None", "Mild"], TABLE),
        (",False,True\n0,0.5,-1.25\n1,2,3", ["False", "True"], TABLE),
        ("False,True\nTrue,True", [], [[0, 1], [1, 1]]),
        ("True,0.5\nFalse,2", [], [[1, 0.5], [0, 2]]),
        ("y\nTrue\n" + "False\n" * 3, ["y"], [[1], [0], [0], [0]]),
        ('"","p","ok"\n"1",0.5,TRUE\n"2",NA,FALSE', ["p", "ok"], [[0.5, 1], [np.nan, 0]]),
        ('"";"a";"b"\n"1";0,5;-1,25\n"2";2;3', ["a", "b"], TABLE),
        ('"p cat" "p dog"\n"row 1" 0.5 -1.25\n"row 2" 2 3', ["p cat", "p dog"], TABLE),
        ('"x"\n"1" 0.5\n"2" 2', ["x"], [[0.5], [2]]),
        ('"a"\t"b"\n"s.1"\t0.5\t-1.25\n"s.2"\t2\t3', ["a", "b"], TABLE),
        (",Unnamed: 0,a,b\n0,0,0.5,-1.25\n1,1,2,3", ["a", "b"], TABLE),
        (",,a,b\nx,0,0.5,-1.25\nx,1,2,3", ["a", "b"], TABLE),
        (",,a\nx,0,0.5\nx,1,2", ["a"], [[0.5], [2]]),
        (",p,p,y\n,0,1,\n0,0.5,2,1\n1,1.5,3,0", ["p 0", "p 1", "y"], [[0.5, 2, 1], [1.5, 3, 0]]),
        ("a,b\np,p\n0.5,-1.25\n2,3", ["a p", "b p"], TABLE),
        ("a,b\n%,%\n0.5,-1.25\n2,3", ["a", "b"], TABLE),
        ("a,b\nkg,kg\n0.5,-1.25\n2,3", ["a kg", "b kg"], TABLE),
    ],
)
def test_headers_and_indexes(text, columns, values):
    table = lossviz.parse_table(text)
    assert table.columns == columns
    assert_close(table.values, values)


@pytest.mark.parametrize(
    "text",
    [
        SHOPS + "Total,85.17,87.34",
        SHOPS + ",,\nGrand Total:,85.2,87.3",
        SHOPS + "合计,85.17,87.34\n平均,28.39,29.11",
        SHOPS + "mean,28.39,29.113333\nstd,3.7,5.8\nmax,31.21,33.32",
        SHOPS + "Total,85.17,",
        SHOPS + "Total,,",
        SHOPS + ",85.17,87.34",
        SHOPS.removeprefix("shop") + "All,28.39,29.113333",
        SHOPS.replace("\na,", "\nTotal,85.17,87.34\na,"),
        SHOPS.replace("\nc,", "\nSubtotal,55.35,55.85\nc,") + "Total,85.17,87.34",
        PLAIN + "85.17,87.34",
        PLAIN + "85.17,87.34\n28.39,29.11",
    ],
)
def test_totals_are_left_out_with_a_remark(text):
    (sheet,) = sheets_in_text(text)
    assert sheet.values[:, -2:].tolist() == [[24.14, 22.53], [31.21, 33.32], [29.82, 31.49]]
    assert "totals" in str(*sheet.remarks)


@pytest.mark.parametrize(
    "text",
    [
        SHOPS + "Total,30.5,29.5",
        SHOPS + "Итого,85.17,87.34",
        "y,p\n13,12\n25,26\n4,3\n42,41",
        SHOPS + "Max,28.39,29.11",
    ],
)
def test_doubtful_totals_are_a_question(text):
    assert [len(sheet.values) for sheet in every_reading(sheets_in_text, text)] == [3, 4]


@pytest.mark.parametrize(
    "text",
    [
        "grade,p\naverage,0.2\ngood,0.4\naverage,0.3",
        "y,p\n1,0.25\n0,0.5\n1,0.75",
        "income,p\n< 50K,0.2\n> 50K,0.4\n> all,0.1",
        "y,p\n1,1\n2,2\n3,3",
        "y,p\n0.5,1\n0.5,1\n0.5,1",
    ],
)
def test_samples_are_not_taken_for_totals(text):
    (sheet,) = sheets_in_text(text)
    assert (len(sheet.values), sheet.remarks) == (3, ())


def test_an_empty_row_keeps_its_place_or_is_remarked_on(tmp_path):
    for text in ("0.5\t1\n\t\n2\t3\n\t\n", "a,b\n0.5,1\n,\n\n2,3"):
        assert_close(lossviz.parse_table(text).values, [[0.5, 1], [np.nan, np.nan], [2, 3]])
    (tmp_path / "a.csv").write_text("p,y\n0.5,1\n,\n2,3\n,\n")
    table = lossviz.read_table(tmp_path / "a.csv")
    assert (len(table.values), table.remarks) == (2, ["1 empty row is left out."])


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('y,p,tags\n36.873,38.256,"1,2"\n33.323,33.696,3\n21.353,22.806,3', [36.873, 38.256]),
        ("y\tp\ttags\n36.873\t0.256\t1,2\n33.323\t0.696\t3\n21.353\t0.8\t3", [36.873, 0.256]),
        ("y;p;note\n36,873;0,256;1.2\n33,323;0,696;3\n21,353;0,8;3", [36.873, 0.256]),
        ('y,p\n"1,250",0.5\n980,0.25', [1250, 0.5]),
        ("y;p\n1.250;0,5\n980,5;0,25", [1250, 0.5]),
    ],
)
def test_a_stray_cell_does_not_decide_what_marks_mean(text, first):
    assert sheets_in_text(text)[0].values[0, :2].tolist() == first


@pytest.mark.parametrize(
    "text",
    [
        'y,tags\n36.873,"1,2"\n33.323,"3,4"',
        "y;tags\n36.873;1,2\n33.323;3\n21.353;3",
        "y;version\n36,873;1.2\n33,323;1.2",
        'y,tags\n"36,873","1,2"\n"33,323",3',
    ],
)
def test_marks_that_stay_in_doubt_are_a_question(text):
    assert [s.values[0, 0] for s in every_reading(sheets_in_text, text)] == [36.873, 36873]


def test_a_season_is_no_fraction():
    (sheet,) = sheets_in_text("winter,p\n2018/19,1/4\n03/2020,3/4")
    assert_close(sheet.values, [[np.nan, 0.25], [np.nan, 0.75]])


def test_a_doubtful_cell_far_down_is_marked():
    (sheet,) = sheets_in_text("0,5;2\n" * 300 + "0,5;1.250")
    assert sheet.texts[-1, 1] == "1.250"


WESTERN = """Käse,Müll Größe,Maß Öl,Äpfel Höhe,Länge Schätzung,Wert Füße,y GRÖSSE,GRÖßE Übung,y
Größe,y Temperatur_°C,Fläche Gebühr,Prüfung prédit,réel Prévision,Année Élève,Résultat été,hiver
coût,créée Français,Garçon cœur,âge Prédiction,Vérité año,niño predicción,número Señal,Tamaño
categoría,índice Área,Éxito Previsão,Ação µg,y Preis_€,Müll Tür,Bär är,på réel,y Nº,año"""
CHINESE = """预测,标签 猫,狗 真实值,预测值 y,预测 p,标签 类别,概率 目标,输出 得分,y 实际,预测 是,否
年,月 男,女
id,分数 y值,p值 A类,B类 模型A,模型B 温度℃,湿度 鸢尾,玫瑰
 預測,標籤 鸟,鱼 预测（%）,y
身高cm,体重kg 对,错 正,负 高,低 第1类,第2类 中,y 损失,梯度"""


@pytest.mark.parametrize(
    ("header", "encoding"),
    [(each, "cp1252") for each in WESTERN.split()] + [(each, "gbk") for each in CHINESE.split()],
)
def test_short_headers_keep_their_encoding(tmp_path, header, encoding):
    (tmp_path / "a.csv").write_bytes(f"{header}\n0.5,1\n0.25,0\n".encode(encoding))
    assert lossviz.read_table(tmp_path / "a.csv").columns == plain_punctuation(header).split(",")


def test_an_encoding_in_doubt_is_a_question(tmp_path):
    (tmp_path / "a.csv").write_bytes("SÄÄ,y\n0.5,1\n".encode("cp1252"))
    sheets = every_reading(sheets_in_file, tmp_path / "a.csv")
    assert [sheet.columns[0] for sheet in sheets] == ["S哪", "SÄÄ"]
