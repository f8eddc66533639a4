"""Find the separator, and which lines are the header, the rows, or titles and notes."""

import csv
import io
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import islice
from statistics import mode

from mlex.tables.numbers import GAPS, kind


def split(content: bytes | list, separator: str) -> Iterator[tuple[int, list]]:
    """Each line's number and cells. A workbook has cells already. A space is any run of blanks."""
    if isinstance(content, list):
        yield from enumerate(content, 1)
        return
    file, n = io.TextIOWrapper(io.BytesIO(content), "utf-8"), 0
    lines = (line.replace("\t", " ").strip() + "\n" for line in file) if separator == " " else file
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            joined = [c for c in row if "\n" in c and c.count(separator) >= len(row) - 1]
            if joined and "n" in map(kind, joined[0].replace("\n", separator).split(separator)):
                raise csv.Error
            yield (n := n + 1), list(map(str.strip, row))
    except csv.Error:
        raise ValueError(f"Line {n + 1} of source has an unclosed quote or a ditto mark.") from None


def filled(row: list) -> list[str]:
    return [str(cell) for cell in row if cell != ""]


def question(n: int, problem: str) -> ValueError:
    return ValueError(f"Line {n} of source {problem}. If it is not data, pass skip=[{n}].")


def find_separator(content: bytes | list, skip: Container, gaps: list, decimal: str | None) -> str:
    """The separator that gives the lines the same number of cells. Of equals, spaces come last."""
    best = max((Layout(content, s, skip, gaps) for s in "\t;|, "), key=Layout.evenness)
    lines = [best.separator.join(map(str, best.head[n])) for n in best.even]
    if best.width > 1 and set(map(kind, lines)) == {"n"}:  # 2,5 or 199 000 may be one number
        names = [1, *(len(row) for n, row in best.head.items() if n < min(best.even))][-1]
        padded = re.findall(r"([, ])0\d", "\n".join(lines))  # 05 or 000 is no number by itself
        if " " in padded or (names == 1 and (decimal or padded)):
            return "\t"
        if names == 1:
            options = f'decimal="," or "." if that is one number, or separator="{best.separator}"'
            raise ValueError(f"source has rows like {lines[0]}: pass {options}.")
    return best.separator


class Layout:
    """What the first 100 lines show under one separator: their width, and the numeric columns."""

    def __init__(self, content: bytes | list, separator: str, skip: Container, gaps: list) -> None:
        self.separator, self.gaps, self.head = separator, GAPS | {*gaps}, dict[int, list]()
        kept = ((n, row) for n, row in split(content, separator) if filled(row) and n not in skip)
        with suppress(ValueError):  # under the wrong separator, a quote may never close
            self.head.update(islice(kept, 100))
        kinds = {n: "".join(kind(c, self.gaps) for c in row) for n, row in self.head.items()}
        self.width = mode([len(row) for row in reversed(kinds.values()) if "n" in row] or [0])
        self.even = {n: row for n, row in kinds.items() if len(row) == self.width and "n" in row}
        self.used = max((len(row.rstrip()) for row in self.even.values()), default=0)
        votes = [(c.count("n"), c.count("w")) for c in zip(*self.even.values())]
        self.numeric = [j for j, (numbers, words) in enumerate(votes) if 0 < numbers >= words]
        self.text = [j for j, (numbers, words) in enumerate(votes) if numbers < words]

    def evenness(self) -> tuple:
        """Best is even rows of several cells; then a header as wide as them; then no words."""
        share, words = len(self.even) / max(len(self.head), 1), "w" in "".join(self.even.values())
        tops = [len(r) for n, r in self.head.items() if n not in self.even and n + 1 in self.even]
        return share >= 1 / 3, self.width > 1, tops[:1] == [self.width], not words, share >= 1 / 2

    def found(self, kinds: str, row: list) -> list:
        """A row's numbers ("n"), words ("w") or gap marks ("g") in the numeric columns."""
        return [row[j] for j in self.numeric if j < len(row) and kind(row[j], self.gaps) in kinds]

    def is_note(self, row: list) -> bool:
        """Is it a lone word among numbers, or of the wrong length and not a row of numbers?"""
        if len(row) < self.used or filled(row[self.width :]) or filled(row)[:1] in ([], ["#"]):
            return bool(self.found("w", row) or not self.found("n", row))
        return len(filled(row)) == len(self.found("w", row)) == 1 < self.used - row[:1].count("")

    def is_names(self, row: list) -> bool:
        """Has it words over most of the numeric columns? The first may have no name."""
        return 2 * len(self.found("w", [str(row[0]) or "index", *row[1:]])) > len(self.numeric)

    def find_top(self) -> int:
        """The table's first line: above the numbers, the fullest names with a row under them."""
        head, edge, most = self.head, min(self.even) - 1, len(self.numeric) // 2 + 1
        solid = max(self.even, key=lambda n: min(len(self.found("n", head[n])), most))
        over = [] if "n" in map(kind, head.get(edge, [])) else head.get(edge, [])
        labelled = self.numeric[0] > 0 or head[edge + 1][0] in ("0", "1")
        if len(over) == self.used - 1 > 1 and self.separator != "," and labelled:
            over.insert(0, "")  # R writes no name over the rows' labels
        lines = [n for n in head if n == solid or (n < solid and not self.is_note(head[n]))]
        if filled(over[1:]) and self.separator != " ":
            lines = sorted({*lines, edge})  # names, even if they are too few or too many
        names = [n for n in lines if self.is_names(head[n])]
        if self.separator == " " or self.used == 1:  # any title may fit, so take the last of a run
            names = [n for n in reversed(names) if n + 1 not in names]
        first = next(n for n in lines if self.found("nwg", head[n]))
        order = [n for n in sorted(names) if n + 1 in lines] + names
        return max(order, key=lambda n: len(filled(head[n][1 : self.used])), default=first)

    def is_header(self, top: int) -> bool:
        """Ask if the first line is partly words, years over other numbers, or a count: 0, 1, 2."""
        first, *rest = (filled(self.found("n", row)) for n, row in self.head.items() if n >= top)
        years = [all(re.fullmatch(r"(18|19|20)\d\d", y) for y in r) for r in [first, *rest] if r]
        dated = first and self.width > 1 and years[0] and not any(years[1:])
        count, row = list(map(str, range(len(first) + 1))), self.head[top]
        counts = len(first) > 1 and first in (count[:-1], count[self.numeric[0] > 0 :])
        if (dated or counts or self.found("w", row)) and not self.is_names(row):
            raise question(top, "may be names or data: pass header=True or header=False")
        return self.is_names(row)

    def rows(self, body: dict[int, list], names: list[str]) -> dict[int, list]:
        """The rows of data by line, without empty lines or the notes under the last row."""
        while len(body) > 1 and self.is_note(body[next(reversed(body))]):
            body.popitem()
        width, last = len(names) or self.width, self.numeric[-1] + 1
        named = max((j + 1 for j, name in enumerate(names) if name), default=self.used)
        needed = last if named == last + 1 and any(r[last:] for r in body.values()) else named
        rows = {n: row for n, row in body.items() if row.count("") < len(row) or width == 1}
        for n, row in rows.items():
            if 0 < len(row) < needed or (row[width:] and filled(row[named:])):
                fix = "write ? for a gap, and put quotes around values that hold the separator"
                raise question(n, f"has {len(row)} values for {named} columns: {fix}")
            if "n" not in map(kind, row) and len(words := sorted({*self.found("w", row)})) > 1:
                raise question(n, f"has only words: if they mark gaps, pass gaps={words[:9]}")
        return {n: r if len(r) == width else (r + [""] * width)[:width] for n, r in rows.items()}
