"""From a table to a fit: look at it, leave out gaps, turn text into 0 and 1, hold rows out."""

import re
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlex.tables.numbers import GAPS, decimal_marks

MAX_CATEGORIES = 100
DATE = r"(?i)\d+[-/. ]+(\d+|[a-z]{3,9})[-/., ]+\d+|[a-z]{3,9} \d+,? \d{4}|\d{4}-\d\d$|\d+:\d\d"


def preview(table: pd.DataFrame) -> pd.DataFrame:
    """Print the size of a table and the lines that were passed over. Returns its first rows."""
    print(f"Read {len(table):,} rows and {table.shape[1]:,} columns.")
    for line, cells in table.attrs.get("passed_over", {}).items():
        print(f"Passed over line {line}: {cells!s:.100}")
    return table.head()


def complete_rows(table: pd.DataFrame, columns: Any) -> pd.DataFrame:
    """The named columns, without the rows that have a gap in them. Prints what was left out."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError("There is no table yet: run the cell that reads it, until it succeeds.")
    columns = listed(columns)
    for name in columns:
        if name not in table.columns:
            raise ValueError(f"table has no column {name!r}. It has {table.columns.tolist()}.")
        if columns.count(name) > 1:
            raise ValueError(f"Column {name!r} is named twice. Name each column once.")
    chosen = table[columns].apply(lambda c: c if c.dtype.kind in "biuf" else _categories(c))
    rows, gaps = chosen.dropna(), chosen.isna().sum()
    where = ", ".join(f"{count} in {name!r}" for name, count in gaps.items() if count)
    report = f"Left out {len(table) - len(rows)} for gaps: {where}." if where else "No gaps."
    if rows.empty:
        fix = "If the gaps are a workbook's formulas, open it and save it, to store their values."
        raise ValueError(f"table has no complete row. {report} {fix}")
    print(f"Using {len(rows)} of {len(table)} rows. {report}")
    return rows


def listed(names: Any) -> list:
    return list(names) if pd.api.types.is_list_like(names) else [names]


def _categories(column: pd.Series) -> pd.Series:
    """A column of text, with its gaps as NaN. Text that is not a few repeated labels is refused."""
    text = column.astype(str).str.strip().where(column.notna())
    labels = text.dropna().unique()
    codes = all(len(label) > 1 and label.isupper() for label in labels)  # NA among EU and APAC
    text = text.mask(text.isin(GAPS - {"-", "None", "NA" if codes else "-"}))
    labels = text.dropna().unique()
    words = [label for label in labels if not decimal_marks(label) and label not in GAPS]
    if not words and any(map(decimal_marks, labels)):
        problem = "holds numbers as text: give them all one unit and one decimal mark"
    elif words and sum(map(bool, map(decimal_marks, labels))) >= len(words):
        problem = (
            f"has the text {words[0]!r} in row {(text == words[0]).idxmax()}, among numbers. If "
            f"that marks a gap, read the table with gaps={words[:5]}. If not, correct it"
        )
    elif any(re.match(DATE, word) for word in words[:20]):
        problem = "holds dates or times. Make a number of them, such as the year"
    elif len(labels) > min(MAX_CATEGORIES, max(2, text.count() / 2)):
        problem = (
            f"has {len(labels):,} different entries in {text.count():,} rows, like identifiers "
            "or free text. Group them into a few categories"
        )
    else:
        return text
    raise ValueError(f"Column {column.name!r} {problem}, or leave the column out.")


class Split:
    """A table's complete rows as numbers: `X_train`, `y_train`, and a fifth held out as `X_test`
    and `y_test`. A text feature becomes a column of 0 and 1 for each category but the first."""

    def __init__(self, table: pd.DataFrame, names: Any, target: Any, seed: int = 0) -> None:
        self.names = listed(names)
        rows = complete_rows(table, [*self.names, *listed(target)])
        y = rows.iloc[:, -1]
        if not self.names or len(listed(target)) != 1 or y.dtype.kind not in "biuf":
            raise ValueError("Name one or more features, and one target that holds numbers.")
        rows = rows.iloc[np.random.RandomState(seed).permutation(len(rows))]
        needed = np.any([_needed(rows[name]) for name in self.names], axis=0)
        held = ~needed & ((~needed).cumsum() <= len(rows) // 5)
        if not held.any():
            raise ValueError(f"{len(rows)} rows are too few to hold a fifth out and fit the rest.")
        print(f"Training on {(~held).sum()} rows, and holding out {held.sum()}, drawn at random.")
        text = [name for name in self.names if rows[name].dtype.kind not in "biuf"]
        self.categories = {name: sorted(set(rows[name])) for name in text}
        for name, labels in self.categories.items():
            print(f"{name!r} becomes columns of 0 and 1, each compared with {labels[0]!r}.")
        X, y = self._numbers(rows), rows.iloc[:, -1].astype(float)
        self.X_train, self.y_train, self.X_test, self.y_test = X[~held], y[~held], X[held], y[held]
        self.name = f"{y.name} in {table.attrs.get('source', 'the table')}"

    def encode(self, row: dict) -> pd.DataFrame:
        """One new row, typed in raw units, with the columns of `X_train`."""
        if not isinstance(row, dict) or set(row) != set(self.names):
            raise ValueError(f"The new row needs a value for each of {self.names}, and no others.")
        row = {name: str(v) if name in self.categories else v for name, v in row.items()}
        for name, value in row.items():
            labels = self.categories.get(name)
            if not (value in labels if labels else isinstance(value, Real) and isfinite(value)):
                wanted = f"one of {labels}" if labels else "a number"
                raise ValueError(f"In the new row, {name!r} must be {wanted}, not {value!r}.")
        return self._numbers(pd.DataFrame([row]))

    def _numbers(self, rows: pd.DataFrame) -> pd.DataFrame:
        columns = [rows[name] for name in self.names if name not in self.categories]
        for name, labels in self.categories.items():
            columns += [rows[name].eq(label).rename(f"{name} = {label}") for label in labels[1:]]
        return pd.concat(columns, axis=1).astype(float)


def _needed(column: pd.Series) -> pd.Series:
    """The rows that training must have: one of each category, or two numbers that differ."""
    if column.nunique() == 1 and len(column) > 1:
        raise ValueError(f"Column {column.name!r} is the same in every row: leave it out.")
    if column.is_unique and re.search(r"(^|[ _.])(?i:id)$|[a-z]I[Dd]$", str(column.name)):
        raise ValueError(f"Column {column.name!r} holds identifiers: leave it out.")
    return ~(column == column.iloc[0] if column.dtype.kind in "biuf" else column).duplicated()
