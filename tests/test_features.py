import statistics

import numpy as np
import pandas as pd
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import mlex
from tests.reference import problems


def test_ones_come_first():
    assert_array_equal(mlex.add_intercept([5, 6]), [[1, 5], [1, 6]])
    assert_array_equal(mlex.add_intercept(pd.DataFrame({"a": [5], "b": [True]})), [[1, 5, 1]])


def test_integer_powers_do_not_overflow():
    assert_allclose(mlex.polynomial(np.array([2104]), 6), [[float(2104**k) for k in range(7)]])
    assert_array_equal(mlex.polynomial([0, 3], 0), [[1], [1]])


def test_scaler_takes_one_flat_feature():
    scaler = mlex.Scaler([1, 2, 6])
    assert_allclose(scaler.std, [statistics.stdev([1, 2, 6])])
    assert_allclose(scaler.transform([3, 3 + 7**0.5]), [0, 1])


@given(problems)
def test_unscaled_coefficients_predict_alike(data):
    X, y = data
    scaler, theta = mlex.Scaler(X[:, 1:]), y[: X.shape[1]]
    Z = mlex.add_intercept(scaler.transform(X[:, 1:]))
    assert_allclose(X @ scaler.unscale(theta), Z @ theta, atol=1e-10)
