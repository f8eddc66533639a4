"""`read_table` on files as people save them. Each is read right, or gets a question."""

import io
import re
import zipfile
from ast import literal_eval
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

import mlex
from mlex.tables import complete_rows, fetch, preview
from mlex.tables import workbook as workbooks

CLEAN = "area,beds,price\n2104,3,399900.5\n1600,2,329900\n852,4,110000\n"
BODY = CLEAN.partition("\n")[2]
NUMBERS = [[2104, 3, 399900.5], [1600, 2, 329900], [852, 4, 110000]]
NAMES = ["area", "beds", "price"]


HOUSES = (mlex.datasets.FOLDER / "houses.csv").read_text()


def brief(value):
    return repr(value)[:30] if not isinstance(value, bytes) else "bytes"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("tables")

    def read(content, **options):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return mlex.read_table(tmp_path / "table", **options)

    return read


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def old_workbook(**sheets):
    book, file = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name == "Hidden")
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell)
    book.save(file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
NAMED = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR alone": CLEAN.replace("\n", "\r"),
    "CR alone, under a title": ("Title\n\n" + CLEAN).replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "a blank line after each": CLEAN.replace("\n", "\n\n"),
    "a trailing comma and space": CLEAN.replace("\n", ",\n").replace(",", ", "),
    "bars": CLEAN.replace(",", " | "),
    "a year in the title": "Year,2024\n" + CLEAN,
    "a padded title": "Year,2024,\nHouses,,\n" + CLEAN,
    "a title as wide as the table": "Houses, Portland, Oregon\n\n" + CLEAN,
    "a title that spaces split alike": "Portland house prices\n" + CLEAN.replace(",", " "),
    "a long banner": "# Use with care, please\n" * 70 + CLEAN,
    "notes below": CLEAN + "\nSource: a course, 2008\nPrices in dollars,,\n",
    "xls": old_workbook(Data=[NAMES, *NUMBERS], Hidden=[[1]]),
    "a hidden sheet": workbook(Hidden=[[1, 2]], Data=[NAMES, *NUMBERS]),
    "a space in a cell to the right": workbook(Data=[NAMES, [*NUMBERS[0], " "], *NUMBERS[1:]]),
    "a year in a workbook's title": workbook(Data=[["Year", 2024], NAMES, *NUMBERS]),
    "spaces after commas": CLEAN.replace(",", ", "),
    "semicolons": EUROPEAN,
    "tabs": EUROPEAN.replace(";", "\t"),
    "points for thousands": "area;beds;price\n2.104;3;399.900,50\n1.600;2;329.900\n852;4;110.000\n",
    "spaces for thousands": EUROPEAN.replace("399900", "399\xa0900").replace("2104", "2 104"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "one trailing separator": CLEAN.replace("329900", "329900,"),
    "spare columns and rows": CLEAN.replace("\n", ",,,\n") + ",,,,,\n\n",
    "row numbers": ",area,beds,price\n" + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.split())),
    "R's row numbers": "area beds price\n1 2104 3 399900.5\n2 1600 2 329900\n3 852 4 110000\n",
    "title": "Portland house prices\n" + CLEAN,
    "title with a comma": "Houses, 2008\nSource: a course,,\n\n" + CLEAN,
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "dollars": 'area,beds,price\n"2,104",3,"$399,900.50"\n"1,600",2,"$329,900"\n852,4,"$110,000"\n',
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "workbook": workbook(
        Notes=[["Made in 2008"]], Data=[["Houses"], [], NAMES, *NUMBERS], Spare=[]
    ),
    "workbook away from A1": workbook(Data=[[], *([None, *row] for row in [NAMES, *NUMBERS])]),
}
UNNAMED = {
    "no header": BODY,
    "no header, trailing separator": BODY.replace("\n", ",\n"),
    "title and no header": "Houses\n" + BODY,
    "comments and no header": "# made by hand\n# two words\n" + BODY.replace(",", " "),
    "dat": "".join("   " + "   ".join(f"{v:.7e}" for v in row) + "\n" for row in NUMBERS),
    "dat with decimal commas": BODY.replace(",", " ").replace(".", ","),
    "workbook with no header": workbook(Data=NUMBERS),
}


@pytest.mark.parametrize("kind", NAMED | UNNAMED)
def test_the_same_numbers_as_a_clean_file(read, kind):
    table = read((NAMED | UNNAMED)[kind])
    assert table.columns.tolist() == (NAMES if kind in NAMED else [0, 1, 2])
    assert all(dtype.kind in "if" for dtype in table.dtypes)
    assert_array_equal(table, NUMBERS)


@pytest.mark.parametrize(
    "content, column",
    [
        ('price\n"$110,000"\n"$95,000"\n', [110000, 95000]),
        ("x,y\n?,1\n2.5,2\n,3\nNA,4\n", [np.nan, 2.5, np.nan, np.nan]),
        ("x,y\n1,1\n?,?\n3,4\n", [1, np.nan, 3]),
        ("?,?,?\n1,2,3\n4,5,6\n", [nan, 1, 4]),
        ("x,y\n?,?\n1,2\n", [nan, 1]),
        ("x,y\n#DIV/0!,1\nNone,2\n3,4\n", [nan, nan, 3]),
        (workbook(Data=[["x", "y"], ["#DIV/0!", 1], [3, 4]]), [nan, 3]),
        ("a,b,c\r,2,3\r4,5,6\r", [nan, 4]),
        ("x\r\r\n1\r\r\n2\r\r\n", [1, 2]),
        ("price\n199 000\n265 500\n", [199000, 265500]),
        ("Sale price\n199 000\n265 500\n", [199000, 265500]),
        ('area,beds\n"2,104",3\n852,2\n', [2104, 852]),
        ("gpa\tfee\n3.125\t1,5 €\n2.875\t2,5 £\n", [3.125, 2.875]),
        (workbook(Data=[["x", "y"], [0.5, 1], ["12%", 3]]), [0.5, 0.12]),
        (workbook(Data=[["Source", "a bank"], [], ["x"], [5], [7]]), [5, 7]),
        (workbook(Data=[[0], [5], [7]]), [0, 5, 7]),
        ("price\n980\n1 250\n1 199 500\n", [980, 1250, 1199500]),
        ('gpa,hours,modules\n3.125,10,"1,2"\n2.875,7,"1,2,3"\n', [3.125, 2.875]),
        ("gpa\tmodules\n3.125\t1,2\n2.875\t1,2,3\n", [3.125, 2.875]),
        ("x,y\n0.000000000000000012345,1\n2,3\n", [1.2345e-17, 2]),
        ("x,y\n12.5%,1\n50 %,3\n", [0.125, 0.5]),
        ("x,y\n1,2\n2,4\n3,6\n", [1, 2, 3]),
        ("x,y\n" + "".join(f"{2**k},{k}\n" for k in range(14)), 2 ** np.arange(14)),
        ("x\n1\n\n3\n\n", [1, np.nan, 3]),
        ("2,0885\n-0,32952\n", [2.0885, -0.32952]),
        ("x;y\n1,234;0,5\n2,345;1\n", [1.234, 2.345]),
        ("x,y\n1.234,1\n2.345,2\n", [1.234, 2.345]),
        ('x,y\n"($1,200)",1\n−5,2\n', [-1200, -5]),
        ("x;y\n" + "7;1\n" * 100 + "1.200;2,5\n", [7] * 100 + [1200]),
        ("x,y\n" + "7,1\n" * 100 + '"$1,200",2\n', [7] * 100 + [1200]),
        (workbook(Data=[["x", "y"], [1.234, "2,5"], [2.345, "3,5"]]), [1.234, 2.345]),
    ],
    ids=brief,
)
def test_first_column(read, content, column):
    assert_array_equal(read(content).iloc[:, 0], column)


def test_a_file_long_enough_for_pandas_to_read_in_parts(read):
    rows = "7.5,north,1\r\n" * 250_000
    table = read(f"Title\r\nx,side,y\r\n{rows}?,south,2\r\n{rows}")
    assert (len(table), table.x.sum(), table.y.sum()) == (500_001, 7.5 * 500_000, 500_002)


def test_a_long_file_whose_last_rows_differ(read):
    table = read("x,y\n" + "7.5,1\n" * 300_000 + '"$1,200",?\n,\n')
    assert table.shape == (300_001, 2) and table.x.sum() == 7.5 * 300_000 + 1200
    assert table.y.sum() == 300_000


MARKS = [[16, 74, 81, None], [5, 58, 56, None], [6, None, 63, "ill"], [8, 43, 54, None]]
MARKS += [[7, 67, None, "absent"]]
DAYS = [f"{day} Jan 2024" for day in range(1, 6)]


@pytest.mark.parametrize(
    "content, columns",
    [
        (
            workbook(Data=[["hours", "midterm", "final", "notes"], *MARKS]),
            dict(zip(["hours", "midterm", "final", "notes"], map(list, zip(*MARKS)))),
        ),
        (
            "date,temp,sales\n{},6,27\n{},9,\n{},9,46\n{},5,\n{},4,30\n".format(*DAYS),
            {"date": DAYS, "temp": [6, 9, 9, 5, 4], "sales": [27, None, 46, None, 30]},
        ),
        (
            "name,score\nAl,\nAnn,absent\nBob,55\nCy,60\nDi,70\n",
            {"name": ["Al", "Ann", "Bob", "Cy", "Di"], "score": [None, "absent", "55", "60", "70"]},
        ),
        ("a,b\n5,absent\n6,55\n7,60\n", {"a": [5, 6, 7], "b": ["absent", "55", "60"]}),
        ("a,b\nabsent,absent\n6,55\n", {"a": ["absent", "6"], "b": ["absent", "55"]}),
        ("name;n\n\nAnn;absent\n\nBo;5\n", {"name": ["Ann", "Bo"], "n": ["absent", "5"]}),
        ("name n\nAl ?\nAnn ill\nBo 5\n", {"name": ["Al", "Ann", "Bo"], "n": ["?", "ill", "5"]}),
        ("a,note\n1\n3,ill\n5,late\n", {"a": [1, 3, 5], "note": [None, "ill", "late"]}),
        (
            "a,b,note\n1,2\n3,4,ill\n5,7\n",
            {"a": [1, 3, 5], "b": [2, 4, 7], "note": [None, "ill", None]},
        ),
        ("a b\n1 NA NA\n2 5 6\n3 7 9\n", {"a": [None, 5, 7], "b": [None, 6, 9]}),
        (",x\n1,5.5\n2,7\n", {"x": [5.5, 7]}),
        (",x\nAl,\nBo,7\n", {"x": [None, 7]}),
        ("x,\n5,\n7,\n", {"x": [5, 7]}),
        ("x,x,x,y\n1,2,4,8\n", {"x": [1], "x.1": [2], "x.2": [4], "y": [8]}),
        (
            "day;a;b\n{};1.5;429\n{};2.5;403\n{};;\n".format(*DAYS),
            {"day": DAYS[:3], "a": [1.5, 2.5, None], "b": [429, 403, None]},
        ),
        ("x,y\n1,%5\n7,1e3%\n", {"x": [1, 7], "y": ["%5", "1e3%"]}),
        ("x,grade\n1,good\n7,average\n", {"x": [1, 7], "grade": ["good", "average"]}),
        ("x,fee\n1,$5\n7,€5\n", {"x": [1, 7], "fee": ["$5", "€5"]}),
        ("x;y\n1,5;1.5\n7;2,5\n", {"x": [1.5, 7], "y": ["1.5", "2,5"]}),
        ("x,tags\n3.1,1;2;3\n2.5,4;5;6\n", {"x": [3.1, 2.5], "tags": ["1;2;3", "4;5;6"]}),
        ('x,note\n1,"good,\nreally"\n7, ok \n', {"x": [1, 7], "note": ["good,\nreally", "ok"]}),
        ("x;sold\n1,5;TRUE\n7;FALSE\n", {"x": [1.5, 7], "sold": [True, False]}),
        ('"",class\n"1",crew\n"2",first\n', {"class": ["crew", "first"]}),
        (
            "Größe m²;Preis €;Land;Land\n1,5;2 €;NA;12A\n2,5;3 €;EU;7\n".encode("cp1252"),
            {
                "Größe m²": [1.5, 2.5],
                "Preis €": [2, 3],
                "Land": ["NA", "EU"],
                "Land.1": ["12A", "7"],
            },
        ),
    ],
    ids=brief,
)
def test_each_column_is_judged_by_itself(read, content, columns):
    assert as_lists(read(content)) == columns


def as_lists(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    "content, answer, last",
    [
        ('a,b\n1,"1,234"\n2,"2,345"\n', {"decimal": "."}, [1234, 2345]),
        ('a,b\n1,"1,234"\n2,"2,345"\n', {"decimal": ","}, [1.234, 2.345]),
        ("a;b\n1;1.234\n2;2.345\n", {"decimal": "."}, [1.234, 2.345]),
        (
            "lat;qm;Preis\n52.5201;52;199.000\n48.1372;71;265.500\n",
            {"decimal": ","},
            [199e3, 265500],
        ),
        ("a\tb\n1\t1.250\n2\t980\n5\t12.400\n", {"decimal": ","}, [1250, 980, 12400]),
        ('modules,gpa\n"1,2",3.125\n3,2.875\n', {"decimal": "."}, [3.125, 2.875]),
        ("price\n1,5\n2,5\n", {"decimal": ","}, [1.5, 2.5]),
        ("59,5\n60,5\n", {"decimal": ","}, [59.5, 60.5]),
        ("1,0\n1,1\n2,0\n", {"separator": ","}, [0, 1, 0]),
        ("Title\n1,5\n2,5\n", {"separator": ","}, [5, 5]),
        ("price\n199 500\n265 500\n", {"decimal": "."}, [199500, 265500]),
        ('lat,litres\n52.5201,"1,250"\n48.1372,"2,500"\n', {"decimal": ","}, [1.25, 2.5]),
        ("lat\tlitres\n52.5201\t1,250\n48.1372\t980\n", {"decimal": "."}, [1250, 980]),
        ('a,b\n1.5,"1,125"\n2.5,2\n', {"decimal": ","}, [1.125, 2]),
        ("fee;b\n1,5 €;1.250\n2,5 £;2.500\n", {"decimal": "."}, [1.25, 2.5]),
        ("country,1990,1995,2000\nA,5,7,8\nB,6,9,4\n", {"header": True}, [8, 4]),
        ("Source,a bank\n\ncountry,code,2020\nA,a,5.5\nB,b,6\n", {"header": True}, [5.5, 6]),
        ("name,1,2\nAl,5,7\nBo,6,9\n", {"header": True}, [7, 9]),
        ("0,1\n0.5,2.5\n1.5,3.5\n", {"header": True}, [2.5, 3.5]),
        ("0,1\n0.5,2.5\n1.5,3.5\n", {"header": False}, [1, 2.5, 3.5]),
        (",0,1\n0,0.5,2.5\n1,1.5,3.5\n", {"header": True}, [2.5, 3.5]),
        ("2104,three,7\n1,2,3\n4,5,6\n", {"header": False}, [7, 3, 6]),
        ("Year,2024\nname,score\nAl,5\nBo,6\n", {"skip": [1]}, [5, 6]),
        ("a,b\nsq ft,USD\n1,2\n3,5\n", {"skip": [2]}, [2, 5]),
        ("Houses, Portland\na,b\n1,2\n3,5\n", {"skip": [1]}, [2, 5]),
        ("a,b\n1,2\na,b\n3,5\n", {"skip": [3]}, [2, 5]),
        ("a,b\n1,2\nPart two\n3,5\n", {"skip": [3]}, [2, 5]),
        ("name,a,b\nAl,absent,ill\nBo,1,2\n", {"gaps": ["absent", "ill"]}, [nan, 2]),
        ("a,b\n1,2\n3,5\n4,9\n8,16\n", {"totals": False}, [2, 5, 9, 16]),
        (workbook(One=NUMBERS, Two=[[7]]), {"sheet": "Two"}, [7]),
    ],
    ids=brief,
)
def test_a_question_names_the_option_that_answers_it(read, content, answer, last):
    with pytest.raises(ValueError, match=f"{min(answer)}=") as caught:
        read(content)
    assert not re.search("remove|delete", str(caught.value))
    assert_array_equal(read(content, **answer).iloc[:, -1], last)


def test_decimal_settles_only_what_a_column_leaves_open(read):
    table = read("lat;Preis\n52.5201;199.000\n48.1372;265.500\n", decimal=",")
    assert as_lists(table) == {"lat": [52.5201, 48.1372], "Preis": [199000, 265500]}


@pytest.mark.parametrize("mark", ["***", "M"])
def test_the_gaps_that_a_refusal_suggests_make_the_column_numeric(read, mark):
    content = f"year,sex,temp\n1880,M,{mark}\n1881,F,-.19\n1882,M,.25\n"
    with pytest.raises(ValueError, match="among numbers") as caught:
        complete_rows(read(content), ["temp"])
    gaps = literal_eval(re.search(r"gaps=(\[.*\])", str(caught.value))[1])
    table = as_lists(read(content, gaps=gaps))
    assert (table["sex"], table["temp"]) == (["M", "F", "M"], [None, -0.19, 0.25])


def test_other_options(read):
    assert_array_equal(read("a,b\n1,-99.0\n2,5\n", gaps=[-99]).b, [nan, 5])
    assert read("0\n0\n", gaps=[0]).empty
    assert_array_equal(read("a:b\n1:7\n2:5\n", separator=":").b, [7, 5])
    assert_array_equal(read(workbook(Data=NUMBERS), separator=";"), NUMBERS)
    assert_array_equal(read("a,b\n1.200,1\n", decimal=",").a, [1200])
    assert_array_equal(read(workbook(Hidden=[[7]], Data=NUMBERS), sheet="Hidden"), [[7]])
    assert_array_equal(read("Some notes, 1\n" * 300 + CLEAN, skip=range(301)), NUMBERS)
    for option in [{"decimal": ";"}, {"separator": ", "}, {"header": 0}, {"skip": 2}]:
        with pytest.raises(ValueError, match=min(option)):
            read(CLEAN, **option)


LABELLED = pd.read_csv(io.StringIO(HOUSES)).rename(index="h{}".format).to_csv(index_label="house")
TOTALS = {
    "no label": LABELLED + ",94032,149,15999395\n",
    "no column of labels": HOUSES + "94032,149,15999395\n",
    "German": LABELLED + "Summe,94032,149,15999395\n",
    "a note below": LABELLED + "Total,94032,149,15999395\nSource: a course\n",
    "a padded note below": LABELLED + "Total,94032,149,15999395\n,,,\nSource: a course,,,\n",
    "one sum": HOUSES + ",,15999395\n",
    "a label among the numbers": HOUSES + "合计,149,15999395\n",
    "a sum beside means": HOUSES + "2001,3,15999395\n",
    "rounded": HOUSES + "94030,149,16000000\n",
    "means": LABELLED + "Moyenne,2000.68,3.17,340412.66\n",
    "sums, then means": HOUSES + "94032,149,15999395\n2001,3,340413\n",
    "on top": HOUSES.replace("\n", "\n94032,149,15999395\n", 1),
}


@pytest.mark.parametrize("kind", TOTALS)
def test_totals_are_known_by_arithmetic(read, kind):
    with pytest.raises(ValueError, match="Line (49|2) .*totals=True"):
        read(TOTALS[kind])
    table = read(TOTALS[kind], totals=True)
    pd.testing.assert_frame_equal(table[["area", "bedrooms", "price"]], mlex.datasets.houses())
    assert {49, 2} & set(table.attrs["passed_over"])


def test_totals_above_rows_with_no_header_are_listed(read):
    table = read("94032,149,15999395\n" + HOUSES.partition("\n")[2], totals=True)
    assert table.attrs["passed_over"] == {1: ["94032", "149", "15999395"]}


def test_the_preview_accounts_for_every_line(read, capsys):
    table = read("Houses\n\n" + CLEAN + "7,7,7\n\nSource: a course\n", skip=[7])
    assert_array_equal(preview(table), NUMBERS)
    assert capsys.readouterr().out.splitlines() == [
        "Read 3 rows and 3 columns.",
        "Passed over line 1: ['Houses']",
        "Passed over line 7: ['7', '7', '7']",
        "Passed over line 9: ['Source: a course']",
    ]


@pytest.mark.parametrize(
    "content, message",
    [
        ("".join(f'"{line}"\n' for line in CLEAN.split()), "whole row in quotes"),
        ('"1,2,3"\n"4,5,6"\n', "whole row in quotes"),
        ("a,b\n1,110,000\n2,120,000\n", "Line 2 .* 3 values for 2 columns"),
        ("a,b,\n1,5,\n1,110,000,\n2,7,\n", "Line 3 .* 4 values"),
        (CLEAN + "1,2,3,4\n", "Line 5 .* 4 values"),
        (BODY + "1,2,3,4\n", "Line 4 .* 4 values"),
        (CLEAN + BODY * 50 + "1,2,3,4,5,6\n", "Line 155 .* 6 values"),
        (CLEAN + "1,2\n" + BODY, "Line 5 .* 2 values"),
        ("a,b,c\n1,2,\n3,4\n5,6,7\n", "Line 3 .* 2 values"),
        ("name,a,b\nAl,1,2\nBo,3,4\nCy,5\n", "Line 4 .* 2 values"),
        ("a,b,c\n1,2\n3,4\n", "Line 2 .* 2 values"),
        ("1.5 2.5  3.5\n4.5 5.5\n6.5 7.5 8.5\n", "Line 2 .* 2 values"),
        ("Al,1\nBo,3,4\nCy,5,6\n", "Line 1 .* 2 values"),
        ("1 2\n3 4 5\n6 7 9\n1 1 1\n", "Line 1 .* 2 values"),
        (CLEAN + '1,2,"3\n' + BODY, "Line 5 .* unclosed quote"),
        (CLEAN + '"1,2,3\n' + BODY * 9000, "Line 5 .* unclosed quote"),
        ('site,a,b\nOak,12,5\n",14,6\n",15,7\nElm,9,3\n', "Line 3 .* ditto"),
        ('a,b,site\n12,5,Oak\n14,6,"\n15,7,"\n9,3,Elm\n', "Line 3 .* ditto"),
        ("", "no rows"),
        ("a,b\n", "no rows"),
        (b"\x89PNG\0\0\0\x81" * 9, "not text"),
        (b"\xd0\xcf\x11\xe0\0\0\0\x81" * 9, "not a sound workbook"),
        (b"PK\3\4 cut short", "not a sound workbook"),
        (zipped({"houses.csv": CLEAN}), "unzip it"),
        (workbook(Data=[["a,b"], ["1,2,3"]]), "no rows of numbers.*in one cell"),
        (workbook(Data=[*NUMBERS, *[[]] * 10_000, {"AAA": 1}]), "past column ZZ and row 9,999"),
    ],
    ids=brief,
)
def test_a_broken_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    "content, message",
    [
        (workbook(Data=[["a", "b"], [1, "=A2*2"], [2, "=A3*2"]]), "formulas, open it and save it"),
        ("a,b\n1,$5\n2,€5\n", "one unit"),
        ("a,b\n1,5%\n2,0.5\n", "one unit"),
        ("a;b\n1;1.5\n2;2,5\n", "one decimal mark"),
    ],
    ids=brief,
)
def test_a_troubled_column_is_explained_only_when_it_is_used(read, content, message):
    assert complete_rows(read(content), ["a"]).a.tolist() == [1, 2]
    with pytest.raises(ValueError, match=message):
        complete_rows(read(content), ["a", "b"])


def test_a_missing_or_oversized_file(read, tmp_path, monkeypatch):
    for source in [tmp_path / "nothing.csv", tmp_path, None]:
        with pytest.raises(ValueError, match="no file"):
            mlex.read_table(source)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED", 1000)
    monkeypatch.setattr(fetch, "MAX_BYTES", 9000)
    for content in [workbook(Data=NUMBERS), zipped({"a.csv": CLEAN * 50}), CLEAN * 200]:
        with pytest.raises(ValueError, match="too large"):
            read(content)


def test_published_files(shared):
    cars = mlex.read_table(shared / "teaching/auto-mpg.data")
    assert_array_equal(cars.dropna().iloc[:, :8], mlex.datasets.cars().iloc[:, :8])
    path = shared / "teaching/prostate.data"
    assert as_lists(mlex.read_table(path)) == as_lists(pd.read_csv(path, sep="\t", index_col=0))
    path = shared / "nist/Longley.dat"
    assert_array_equal(mlex.read_table(path, skip=range(61)), np.loadtxt(path, skiprows=60))


WORDS = ["north", "New York", "a, b", "x;y", 'the "old" one', "größer", "average", "Total", "12A"]


def random_table(seed):
    """Two numeric columns and up to four of any kind, in any order, some with gaps."""
    rng = np.random.default_rng(seed)
    m = rng.choice([3, 5, 12, 130])
    makers = [
        lambda: (
            (rng.normal(size=m) * 10.0 ** rng.integers(-2, 6)).round(rng.integers(1, 7)).tolist()
        ),
        lambda: rng.integers(0, 10 ** rng.integers(1, 7), m).tolist(),
        lambda: rng.choice(WORDS, m).tolist(),
        lambda: [f"{date(2024, 1, day):%d %b %Y}" for day in rng.integers(1, 29, m)],
        lambda: [str(date(2024, 1, day)) for day in rng.integers(1, 29, m)],
    ]
    columns = {}
    for j, kind in enumerate(rng.permutation([0, 1, *rng.integers(0, 5, rng.integers(5))])):
        gaps = rng.random(m) < rng.choice([0, 0.3]) * (j > 0)
        gaps[rng.integers(m)] = False
        columns[f"größe_{j}"] = [None if gap else v for gap, v in zip(gaps, makers[kind]())]
    return columns


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    style=st.sampled_from([",.", ",,", ";.", ";,", "\t.", "\t,", "|.", " .", " ,", "xlsx", "xls"]),
    title=st.sampled_from(["", "Results\n", "Results, 2024\n\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_table_in_any_form_reads_back_equal(read, seed, style, title, ending, encoding):
    columns = random_table(seed)
    if style.startswith("xls"):
        rows = [*([line] for line in title.splitlines()), list(columns), *zip(*columns.values())]
        content = (workbook if style == "xlsx" else old_workbook)(Data=rows)
    else:
        table = pd.DataFrame(columns, dtype=object)
        if style[0] == " ":  # between spaces, a gap must be written
            columns = {
                k: [v or "?" for v in c] if str in map(type, c) else c for k, c in columns.items()
            }
            table = table.where(table.notna(), "?")
        table = table.map(lambda v: str(v).replace(".", style[1]), na_action="ignore")
        text = table.to_csv(sep=style[0], index=False, lineterminator="\n")
        content = (title + text).replace("\n", ending).encode(encoding)
    assert as_lists(read(content, **answers(read, content, style[1]))) == columns


def answers(read, content, decimal):
    """The true answer to the question that a file gets, if it gets one."""
    try:
        read(content)
    except ValueError as error:
        return {"totals": False} | ({"decimal": decimal} if "decimal=" in str(error) else {})
    return {}


@settings(max_examples=100)
@given(seed=st.integers(0, 10**6), gap=st.sampled_from(["", "NA", "NaN", "null", "None"]))
def test_the_same_numbers_as_pandas(read, seed, gap):
    text = pd.DataFrame(random_table(seed)).to_csv(index=False, na_rep=gap)
    theirs = pd.read_csv(io.StringIO(text)).select_dtypes("number")
    assert_allclose(read(text, totals=False)[theirs.columns], theirs, rtol=1e-14)


PIECES = [*',;\t|" \n\r\0.-%$€(e0159', "a", "NA", "1,5", "1.250", "2020", "inf", "9" * 30, "True"]


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    style=st.sampled_from([",.", ";,", ";.", "\t."]),
    stray=st.sampled_from(["", "?", "-99", "x", "%", '"', ",", ";", "\n", "1.250"]),
    place=st.floats(0, 1),
)
def test_pandas_is_trusted_only_where_reading_each_cell_gives_the_same(
    read, seed, style, stray, place
):
    text = pd.DataFrame(random_table(seed)).to_csv(sep=style[0], decimal=style[1], index=False)
    at, results = int(place * len(text)), []
    for skip in [[], [0]]:  # there is no line 0, but any skip has each cell read
        try:
            results.append(read(text[:at] + stray + text[at:], skip=skip, gaps=[-99]))
        except ValueError as error:
            results.append(pd.DataFrame([str(error)]))
    pd.testing.assert_frame_equal(*results, rtol=1e-12)


@settings(max_examples=300)
@given(
    pieces=st.lists(st.sampled_from(PIECES), max_size=30),
    at=st.integers(0, len(CLEAN)),
    header=st.sampled_from([None, True, False]),
)
def test_nothing_but_a_refusal_escapes(read, pieces, at, header):
    for content in ["".join(pieces), CLEAN[:at] + "".join(pieces) + CLEAN[at:]]:
        try:
            assert len(read(content, header=header)) > 0
        except ValueError as error:
            assert re.match(r"(Line \d+|Column .*) (of|has) |source ", str(error))
