"""Numbers published by others: for the course's exercises, in ISL and in ESL."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mlex


def test_houses_by_descent(houses):
    F, y = houses
    scaler = mlex.Scaler(F)
    assert_allclose(scaler.transform([2567, 4]), [0.7126179, 1.0904165], atol=5e-8)
    theta = mlex.gradient_descent(mlex.add_intercept(scaler.transform(F)), y, 1).theta
    assert [float(f"{value:.7g}") for value in theta] == [340412.7, 110631.1, -6649.474]
    assert round(scaler.unscale(theta) @ [1, 1650, 3], 1) == 293081.5


def test_houses_by_the_normal_equations(houses):
    theta = mlex.normal_equations(mlex.add_intercept(houses[0]), houses[1])
    assert_allclose(theta, [89597.9095, 139.2107, -8738.0191], atol=5e-5, rtol=0)


def test_curve(curve):
    published = [
        [0.4725, 0.6814, -1.3801, -5.9777, 2.4417, 4.7371],
        [0.3976, -0.4207, 0.1296, -0.3975, 0.1753, -0.3394],
        [0.5205, -0.1825, 0.0606, -0.1482, 0.0743, -0.1280],
    ]
    assert_allclose(mlex.lambda_path(*curve, [0, 1, 10]), published, atol=5e-5)
    assert_allclose(mlex.normal_equations(*curve, 10), published[2], atol=5e-5)
    run = mlex.gradient_descent(*curve, 0.1, lam=1, steps=1000)
    assert_allclose(run.theta, published[1], atol=5e-5)


def test_auto_mpg():
    cars = mlex.datasets.cars()
    line, parabola = (
        mlex.normal_equations(mlex.polynomial(cars.horsepower, d), cars.mpg) for d in (1, 2)
    )
    assert_allclose(line, [39.935861, -0.157845], atol=5e-7)
    assert_allclose(parabola, [56.900100, -0.466190, 0.00123054], rtol=4e-6)
    errors = [
        mlex.loo_error(mlex.polynomial(cars.horsepower, d), cars.mpg, 0) for d in range(1, 11)
    ]
    isl = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321]
    recomputed = [18.97864, 18.83305, 18.96115, 19.06863, 19.49093]
    assert_allclose(np.ravel(errors), isl + recomputed, atol=6e-6, rtol=0)


@pytest.mark.parametrize(
    "ddof, lam, theta, error",
    [
        (0, 0, [2.465, 0.676, 0.262, -0.141, 0.209, 0.304, -0.287, -0.021, 0.266], 0.521),
        (1, 0, [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267], 0.521),
        (0, 27, [2.464, 0.405, 0.234, -0.042, 0.158, 0.221, 0.010, 0.042, 0.128], 0.492),
        (1, 23.999, [2.464, 0.421, 0.239, -0.048, 0.162, 0.227, 0.000, 0.041, 0.132], 0.490),
    ],
)
def test_prostate(shared, ddof, lam, theta, error):
    table = mlex.read_table(shared / "teaching/prostate.data")
    assert table.index.tolist() == list(range(1, 98))
    F, y, train = table.iloc[:, :8], table.lpsa.to_numpy(), (table.train == "T").to_numpy()
    X = mlex.add_intercept(mlex.Scaler(F).transform(F) * np.sqrt((97 - ddof) / 96))
    fitted = mlex.normal_equations(X[train], y[train], lam)
    assert_allclose(fitted, theta, atol=5.1e-4)
    assert round(np.mean((X[~train] @ fitted - y[~train]) ** 2), 3) == error


def test_heights(shared):
    x, y = (mlex.read_table(shared / f"openclassroom/ex2{name}.dat") for name in "xy")
    run = mlex.gradient_descent(mlex.add_intercept(x), y, 0.07, steps=1500)
    assert_allclose(run.thetas[[1, -1]], [[0.0745, 0.3800], [0.7502, 0.0639]], atol=5e-5)


@pytest.mark.parametrize("stem, name", [("ex3", "houses"), ("ex5Lin", "curve")])
def test_bundled_data_is_the_courses(shared, stem, name):
    paths = [shared / f"openclassroom/{stem}{part}.dat" for part in "xy"]
    original = np.column_stack([np.loadtxt(path) for path in paths])
    assert_array_equal(getattr(mlex.datasets, name)(), original)
    assert_array_equal(np.column_stack([mlex.read_table(path) for path in paths]), original)


def test_bundled_cars_are_auto_mpg(shared):
    original = mlex.read_table(shared / "teaching/auto-mpg.data")
    assert original.shape == (398, 9)
    assert_array_equal(mlex.datasets.cars().iloc[:, :8], original.dropna().iloc[:, :8])
