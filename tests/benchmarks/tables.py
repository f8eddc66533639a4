"""`read_table` against `pandas.read_csv`, on a million rows."""

import tempfile
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd

import mlex


def main():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(10**6, 5)).round(4), columns=list("abcde"))
    mixed = numbers.assign(
        a=rng.choice(["north", "New York"], 10**6), b=numbers.b.mask(numbers.c > 1)
    )
    cases = [
        ("numbers", numbers, {}, 31),
        ("a column of text, and gaps in another", mixed, {}, 31),
        ("gaps in the last column", numbers.assign(e=mixed.b), {}, 31),
        ("quoted text", numbers.assign(a="Bern, BE"), {}, 31),
        ("semicolons and decimal commas", numbers, {"sep": ";", "decimal": ","}, 31),
        ("spaces between the columns", numbers, {"sep": " "}, 31),
        ("prices such as $1.50, read cell by cell", numbers.assign(a="$1.50"), {}, 1),
    ]
    print("| A million rows, 5 columns | Times as long as `pandas.read_csv` |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "million.csv"
        for name, table, options, pairs in cases:
            table.to_csv(path, index=False, **options)
            readers = partial(mlex.read_table, path), partial(pd.read_csv, path, **options)
            ours, theirs = np.array(
                [[timeit(f, number=1) for f in readers] for _ in range(pairs)]
            ).T
            print(f"| {name} | {np.median(ours / theirs):.2f} |")
