"""Read a user's table as people really save it, or ask what it leaves open."""

import io
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from mlex.tables import fetch, numbers, workbook
from mlex.tables.layout import Layout, filled, find_separator, question, split
from mlex.tables.prepare import Split, complete_rows, listed, preview

__all__ = ["Split", "complete_rows", "preview", "read_table"]


def read_table(
    source: str | Path,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: list[int] | range | tuple = (),
    gaps: list[str | float] | tuple = (),
    totals: bool | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a text table or a workbook from a path or a URL. An error names any option it needs."""
    if decimal not in (None, ".", ",") or len(str(separator or ",")) > 1:
        raise ValueError('decimal must be "." or ",", and separator must be one character.')
    if not (isinstance(header, bool | None) and pd.api.types.is_list_like(skip)):
        raise ValueError("header must be True or False, and skip a list of lines, such as [1, 2].")
    data, path = fetch.load(str(source))
    content = workbook.rows(data, sheet) if data[:4] in workbook.STARTS else fetch.as_text(data)
    separator = str(separator or find_separator(content, skip, listed(gaps), decimal))
    layout = Layout(content, separator, skip, listed(gaps))
    top, lines, table = layout.find_top() if layout.numeric else 0, layout.head, None
    if not top or (header and top == max(layout.even)):
        hint = "Is each whole row in quotes, or in one cell? If they start lower, use skip=range(n)"
        raise ValueError(f"source has no rows of numbers in its first 100 lines. {hint}.")
    header = layout.is_header(top) if header is None else header
    names, start = (list(map(str, lines[top])), top + 1) if header else ([], top)
    if isinstance(content, bytes) and not (skip or totals or decimal):
        table = _quickly(content, path if content is data else None, layout, start, names)
    if table is None:
        lines = dict(split(content, separator))
        rows = layout.rows({n: lines[n] for n in lines if n >= start and n not in skip}, names)
        cells = pd.DataFrame(list(rows.values()), list(rows), dtype=object)
        table = numbers.convert(cells, names, separator, decimal, layout.gaps)
    if totals is not False and (found := numbers.find_totals(table)):
        if not totals:
            raise question(found[0], "holds sums or means: totals=True drops it, False keeps it")
        table = numbers.convert(cells.drop(found), names, separator, decimal, layout.gaps)
    others = sorted(lines.keys() - {top if header else 0, *table.index[: len(lines)]})
    table.attrs["source"] = Path(str(source).partition("?")[0]).name
    table.attrs["passed_over"] = {n: filled(lines[n]) for n in others if filled(lines[n])}
    return _label(table.reset_index(drop=True), names)


def _quickly(text: bytes, path: str | None, layout: Layout, start: int, names: list) -> Any:
    """pandas' far quicker reading, if every line is a whole row of plain numbers and text."""
    separator, width, head = layout.separator, len(names) or layout.width, text[: 10**6]
    cells = [cell for n in list(layout.even)[:30] for cell in enumerate(layout.head[n])]
    sure = {j: min(marks) for j, cell in cells if len(marks := numbers.decimal_marks(cell)) == 1}
    decimal = min(sure.values(), default=".")  # the comma, if any column has it
    gaps = {j: [""] if j in layout.text else layout.gaps for j in range(width)}
    options: Any = dict(sep=separator.replace(" ", r"\s+"), decimal=decimal, na_values=gaps)
    options |= dict(header=None, skiprows=start - 1, skip_blank_lines=False, keep_default_na=False)
    options |= dict(skipinitialspace=bool(re.search(rb" (?<=[,;|\t\n] )", head)), compression=None)
    with suppress(ValueError, KeyError, Warning), warnings.catch_warnings(action="error"):
        table = pd.read_csv(path or io.BytesIO(text), **options)  # a path is read on several cores
        quoted, lines, short = b'"' in text, start - 1 + len(table), table[width - 1].hasnans
        doubts = (
            (table.shape[1], list(table.select_dtypes(exclude="number"))) != (width, layout.text)
            or (separator + decimal != ",." and set(table.select_dtypes(float)) - set(sure))
            or (quoted and text.count(b"\n", 0, -1) + 1 != lines)  # a quote has joined lines
            or (layout.text and re.search(rb' ([,;|\t\r\n"]|(?<=" ))', head))  # it keeps padding
            or (pd.__version__ < "3.1" and f"0{decimal}0000000".encode() in text)  # it drops digits
            or (short and (quoted or start > 2 or separator == " " or table[0].hasnans))
            or (short and text.count(separator.encode()) != lines * (width - 1))
        )
        return None if doubts else table.set_axis(range(start, lines + 1))


def _label(table: Any, names: list[str]) -> pd.DataFrame:
    """Name the columns as pandas does. An unnamed first column of labels is the index."""
    table = table[[j for j in table if any(names[j : j + 1]) or table[j].count()]]
    j = min(table, default=0)
    if names and names[j] in ("", "Unnamed: 0") and table.shape[1] > 1 and table[j].dtype != float:
        table = table.set_index(j).rename_axis(None)
    line = io.StringIO(pd.DataFrame([names]).to_csv(header=False, index=False))
    labels = pd.read_csv(line).columns[table.columns] if names else range(table.shape[1])
    return table.set_axis(labels, axis=1)
