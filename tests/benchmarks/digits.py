"""Correct digits in the worst coefficient, on NIST's certified problems."""

import numpy as np

import mlex
from tests.conftest import SHARED
from tests.reference import digits
from tests.test_digits import NIST, nist


def main():
    if not SHARED.is_dir():
        print("No digits: the published reference files are not in ../shared/data")
        return
    print("| Problem | `normal_equations` | `numpy.linalg.lstsq` |\n|---|---|---|")
    for name in NIST:
        X, y, certified = nist(SHARED, name)
        found = mlex.normal_equations(X, y), np.linalg.lstsq(X, y, rcond=None)[0]
        print(f"| {name} |", " | ".join(f"{max(0, digits(t, certified)):.1f}" for t in found), "|")
