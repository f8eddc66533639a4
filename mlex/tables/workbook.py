"""Open a workbook. Numbers that a cell stores stay numbers."""

import io
import re
import warnings
from zipfile import ZipFile

import pandas as pd

from mlex.tables import fetch, numbers

STARTS = XLSX, XLS = b"PK\3\4", b"\xd0\xcf\x11\xe0"  # how such a file starts
MAX_UNPACKED = 100_000_000  # bytes: a workbook is read far more slowly than a CSV


def rows(data: bytes, sheet: str | None) -> list[list]:
    """The cells of the sheet that is named, or else of the one visible sheet that has numbers."""
    quiet = {"logfile": io.StringIO()} if data.startswith(XLS) else {}
    try:
        if data.startswith(XLSX):
            archive = ZipFile(io.BytesIO(data))
            fetch.limit(sum(part.file_size for part in archive.filelist), MAX_UNPACKED)
            xml = b"".join(archive.read(n) for n in archive.namelist() if "worksheets/" in n)
            if re.search(rb'<c r="[A-Z]{3}\d+"[^<>/]*>', xml) and re.search(rb'<row r="\d{5}', xml):
                raise ValueError("source has cells past column ZZ and row 9,999: save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            file = pd.ExcelFile(io.BytesIO(data), engine_kwargs=quiet)
            sheets = file.parse(None, header=None, dtype=object, na_filter=False)
    except Exception as error:  # a damaged file fails in many ways
        if str(error).startswith("source"):
            raise
        raise ValueError("source is not a sound workbook. If it is a zip, unzip it.") from error
    filled = [name for name in sheets if "n" in map(numbers.kind, sheets[name].values.flat)]
    state, shown = ("visibility", 0) if data.startswith(XLS) else ("sheet_state", "visible")
    chosen = [n for n in filled if (n == sheet if sheet else getattr(file.book[n], state) == shown)]
    if filled and len(chosen) != 1:
        raise ValueError(f"source has numbers on the sheets {filled}: choose one with sheet=.")
    cells = sheets[chosen[0]].to_numpy(object, na_value="#N/A") if chosen else ()  # for #DIV/0!
    return [[c if type(c) in (int, float) else str(c).strip() for c in row] for row in cells]
