"""Numbers as people write them, judged a column at a time; and rows that add up the others."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

GAPS = {"", "?", "-", ".", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>"}
GAPS |= {"-nan", "-NaN", "#NA", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"}
TRUTHS = {"True": True, "TRUE": True, "true": True, "False": False, "FALSE": False, "false": False}
UNITS, SPACES = "$£€¥₹%", " '’\xa0\u202f"
NUMBER = {  # by decimal mark: with separated thousands, or without and perhaps with an exponent
    ".": r"[-+]?([1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?|(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?|[iI]nf)",
    ",": r"[-+]?([1-9]\d{0,2}(\.\d{3})+(,\d+)?|(\d*,)?\d+([eE][-+]?\d+)?|[iI]nf)",
}
PLAIN = str.maketrans("(−", "--", UNITS + SPACES + ")")  # (5) is the accountant's -5
BROKEN = rf"\d[{SPACES}]+(?!\d\d\d\b)\d|^[^(]*\)|\([^)]*$|\d *[){UNITS}].*\d|%(?!\)?$)|[ef].*%"
SHAPE = str.maketrans("23456789", "1" * 8)  # 25 need not be judged once 11 has been


@lru_cache(4096)
def decimal_marks(entry: str) -> set[str]:
    """The decimal marks under which an entry is a number: none, one or both."""
    if len(entry) > 400 or re.search(BROKEN, entry):  # such as 5'11, or half a bracket
        return set()
    marks = {m for m, form in NUMBER.items() if re.fullmatch(form, entry.translate(PLAIN), re.A)}
    return {"."} if len(marks) == 2 and "," in entry and set(entry) & set("$£¥₹") else marks


def kind(cell: Any, gaps: set = GAPS) -> str:
    """A letter for a cell: n for a number, w for a word, g for a gap's mark, a space if empty."""
    if cell in gaps:
        return "g" if cell != "" else " "
    return "w" if isinstance(cell, str) and not decimal_marks(cell.translate(SHAPE)) else "n"


def convert(cells: Any, names: list, separator: str, decimal: str | None, gaps: set) -> Any:
    """Make numeric each column that holds only gaps, and numbers that are written in one way."""
    text = {j: [e for e in cells[j].values if isinstance(e, str) and e not in gaps] for j in cells}
    marks = {j: _marks(entries) for j, entries in text.items()}
    certain = {min(found) for found in marks.values() if len(found) == 1}
    for j, entries in text.items():
        if len(marks[j]) == 2 and re.search("[.,]", "".join(entries)):
            marks[j] = {decimal or _settle(names[j] if names else j, entries, separator, certain)}
    return pd.DataFrame({j: _values(cells[j], marks[j], gaps) for j in cells})


def _marks(entries: list[str]) -> set[str]:
    """The decimal marks under which all the entries are numbers, in one unit."""
    shapes = {entry.translate(SHAPE) for entry in entries}
    units = {"".join(set(shape) & set(UNITS)) for shape in shapes}
    mixed = len(units if "%" in units else units - {""}) > 1
    return set() if mixed else set(NUMBER).intersection(*map(decimal_marks, shapes))


def _settle(name: str, entries: list[str], separator: str, certain: set[str]) -> str:
    """The decimal mark of entries like 1.234 or 1,234, by the table in docs/data.md."""
    if certain == {","} and separator != ",":
        return ","
    text, whole = "".join(entries), {len(e) for e in entries if not re.search("[.,]|^0$", e)}
    usual = ("," not in text or 3 in whole) if separator == "," else not ("," in text or whole)
    if usual and separator != ";" and "," not in certain and "€" not in text:
        return "."
    raise ValueError(
        f"Column {name!r} has numbers like {max(entries, key=len)}, where the mark may be a "
        'decimal or separate thousands: pass decimal="." or decimal=",".'
    )


def _values(cells: pd.Series, marks: set[str], gaps: set) -> pd.Series:
    if not marks:
        words = cells.map(str).where(cells != "")
        return words.map(TRUTHS) if words.isin(TRUTHS).all() else words
    plain = PLAIN | str.maketrans({",": "", ".": "", min(marks): ".", "%": "e-2"})
    text = ["nan" if e in gaps else e.translate(plain) if type(e) is str else str(e) for e in cells]
    dtype = float if re.search(r"[.a-zE]|\d{19}", " ".join(text)) else np.int64
    values = pd.Series(np.array(text, dtype), cells.index)
    return values.mask(values.isin(pd.to_numeric(list(gaps), errors="coerce")))


@np.errstate(all="ignore")
def find_totals(table: Any) -> list[int]:
    """The lines at either end of a table that hold the sums or the means of the others."""
    columns, m = [table[j].values for j in table.select_dtypes("number")], len(table)
    summed = [(c, np.nansum(c) if np.isnan(plain := c.sum()) else plain) for c in columns]
    for k in [*range(max(m - 5, 3), m), *([0] if m > 5 else [])]:
        end, rest = (slice(k, m), slice(k)) if k else (slice(1), slice(1, m))
        found = [(c[k], c[rest], s - np.nansum(c[end])) for c, s in summed if not np.isnan(c[k])]
        sums = [(v, c) for v, c, s in found if abs(s - v) < abs(v) / 1000 and v not in c]
        towering = k > 4 and any(v > 2.1 * np.nanmax(abs(c)) for v, c in sums)
        means = (abs(s / np.sum(c == c) - v) < pd.Series(c[:999]).std() / 100 for v, c, s in found)
        if 2 * len(sums) > len(found) or towering or (len(found) > 1 and all(means)):
            return table.index[end].tolist()
    return []
