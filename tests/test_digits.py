"""How many digits survive, against NIST's certified values and rational arithmetic."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlex
from tests.reference import digits, exact, exact_loo, problem


def require_digits(X, y, truth):
    ours = digits(mlex.normal_equations(X, y), truth)
    assert ours >= 7
    assert ours >= digits(np.linalg.lstsq(X, y, rcond=None)[0], truth) - 1


NIST = {"Norris": 1, "Longley": 0, "Wampler1": 5, "Filip": 10}  # the degree; 0 for plain columns


def nist(shared, name):
    """X, y and the certified θ."""
    lines = (shared / f"nist/{name}.dat").read_text().splitlines()
    certified = [float(line.split()[1]) for line in lines[30:60] if re.match(r"\s+B\d", line)]
    table, degree = np.loadtxt(lines[60:]), NIST[name]
    X = mlex.polynomial(table[:, 1], degree) if degree else mlex.add_intercept(table[:, 1:])
    return X, table[:, 0], np.array(certified)


@pytest.mark.parametrize("name", NIST)
def test_nist(shared, name):
    require_digits(*nist(shared, name))


def awkward(kind):
    X, y = problem(4, 24, 3)
    return {
        "years": mlex.polynomial(np.arange(1990, 2014), 3),
        "timestamps": X * [1, 3600, 1, 1] + [0, 1.7e9, 0, 0],
        "mixed units": X * [1, 1e-9, 1, 1e12],
        "near copies": X * [1, 1, 1, 0.01] + X[:, [2]] * [0, 0, 0, 1],
        "raw powers": mlex.polynomial(np.linspace(50, 230, 24), 6),
    }[kind], y


KINDS = ["years", "timestamps", "mixed units", "near copies", "raw powers"]


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_columns(kind):
    X, y = awkward(kind)
    require_digits(X, y, exact(X, y))


@pytest.mark.parametrize("kind", KINDS)
def test_sweeps_agree_with_refitting(kind):
    (X, y), lams = awkward(kind), [0, 1e-4, 10, 1e9]
    assert_allclose(mlex.lambda_path(X, y, lams), [exact(X, y, lam) for lam in lams], rtol=1e-6)
    assert_allclose(mlex.loo_error(X, y, lams), [exact_loo(X, y, lam) for lam in lams], rtol=1e-6)


def test_forty_columns_in_wildly_mixed_units():
    X, y = problem(5, 60, 40)
    X[:, 1:] *= np.logspace(-8, 10, 40)
    stacked = np.r_[X, np.eye(41)[1:]]
    size = np.linalg.norm(stacked, axis=0)
    theta = np.linalg.lstsq(stacked / size, np.r_[y, np.zeros(40)], rcond=None)[0] / size
    assert_allclose(X @ mlex.lambda_path(X, y, [1])[0], X @ theta, rtol=1e-8)
