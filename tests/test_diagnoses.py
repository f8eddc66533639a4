"""Each general slip, constant factor and cause of a crash, made as a student would make it."""

import pytest

from mlex.exercises.crashes import CAUSES
from mlex.exercises.slips import FACTORS, SLIPS
from tests.test_checker import check


def penalty(term):
    return "ridge_gradient", f"lambda X, y, t, lam: g(X, y, t) + np.r_[0, t[1:]] * ({term})"


def loop(step="a * g(X, y, t)", passes="k", before="pass"):
    return (
        "descend",
        f"def f(X, y, t, a, k):\n {before}\n for _ in range({passes}): t = t - {step}\n return t",
    )


def ridge_loop(alpha, lam="lam"):
    step = f"({alpha}) * (g(X, y, t) + {lam} * np.r_[0, t[1:]] / len(y))"
    return (
        "ridge_descend",
        f"def f(X, y, t, a, lam, k):\n for _ in range(k): t = t - {step}\n return t",
    )


def cost(body):
    return "cost", f"def f(X, y, t):\n m, r = len(y), X @ t - y\n {body}"


def gradient(times):
    return (
        "ridge_gradient",
        f"def f(X, y, t, lam):\n m, p = X.shape\n return (g(X, y, t) + lam * np.r_[0, t[1:]] / m) * {times}",
    )


SLIPPED = {
    "lam is ignored": penalty("0"),
    "λ is too large by a factor of m": penalty("lam"),
    "λ is too small by a factor of m": penalty("lam / len(y) ** 2"),
    "twice as large": penalty("2 * lam / len(y)"),
    "half as large": penalty("lam / (2 * len(y))"),
    "too large by a factor of 2m": penalty("2 * lam"),
    "divided by 2m once too often": penalty("lam / len(y) / (2 * len(y))"),
    "penalty is multiplied by m": penalty("lam * len(y)"),
    "it is subtracted": penalty("-lam / len(y)"),
    "λ is squared": penalty("lam**2 / len(y)"),
    "square root of λ": penalty("np.sqrt(lam) / len(y)"),
    "λ is always 1": penalty("1 / len(y)"),
    "alpha is used where lam": ridge_loop("a", lam="a"),
    "goes uphill": ridge_loop("-a"),
    "m times too long": ridge_loop("a * len(y)"),
    "m times too short": loop("a / len(y) * g(X, y, t)"),
    "twice too long": loop("2 * a * g(X, y, t)"),
    "half as long": ridge_loop("a / 2"),
    "step is multiplied by m": loop("a * len(y) * X.T @ (X @ t - y)"),
    "α is applied twice": loop("a * a * g(X, y, t)"),
    "gradient is divided by the number of columns": loop("a * X.T @ (X @ t - y) / len(t)"),
    "one step too few": loop(passes="1, k"),
    "one step too many": loop(passes="k + 1"),
    "Only one step counts": loop(passes="1"),
    "comes back as it went in": loop("0"),
    "starts from zero": loop(before="t = np.zeros(len(t))"),
    "highest power is missing": ("polynomial", "lambda x, d: x[:, None] ** np.arange(d)"),
    "one power too many": ("polynomial", "lambda x, d: x[:, None] ** np.arange(d + 2)"),
    "first row is left out": cost("return sum(r[1:] ** 2) / (2 * m)"),
    "last row is left out": cost("return sum(r[:-1] ** 2) / (2 * m)"),
    "Only the first row": cost("return r[0] ** 2 / (2 * m)"),
    "Only the last row": cost("return r[-1] ** 2 / (2 * m)"),
    "y enters with the wrong sign": cost("return np.mean((X @ t + y) ** 2) / 2"),
    "θ₀ is left out": cost("return np.mean((X[:, 1:] @ t[1:] - y) ** 2) / 2"),
}  # fmt: skip

SCALED = {
    "twice the right one": gradient("2"),
    "half the right one": gradient("0.5"),
    "a division by m is missing": gradient("m"),
    "divided by m once too often": gradient("1 / m"),
    "a division by 2m is missing": gradient("2 * m"),
    "divided by 2 in place of m": gradient("m / 2"),
    "divided by 2m: that division is extra": gradient("1 / (2 * m)"),
    "m² times": gradient("m**2"),
    "divided by m − 1": gradient("m / (m - 1)"),
    "divided by m + 1": gradient("m / (m + 1)"),
    "the number of columns": gradient("m / p"),
    "the number of features": gradient("m / (p - 1)"),
    "the number of entries": gradient("m / X.size"),
}

CRASHED = {
    "a ... is left": cost("return r * ..."),
    "^ is used": cost("return r ^ 2"),
    "before it has a value": cost("total += r @ r"),
    "is not defined": cost("return sqrt(r)"),
    "something is None": cost("return r.sort() * 2"),
    "calls itself": cost("return f(X, y, t)"),
    "without its brackets": cost("return r.mean / 2"),
    "round brackets follow a value": cost("return r(0)"),
    "without range()": cost("for i in m: pass"),
    "not as one tuple": cost("np.zeros(m, 2)"),
    "not a whole number": cost("range(m / 2)"),
    "is singular": cost("np.linalg.inv(0 * X.T @ X)"),
    "not a square matrix": cost("np.linalg.inv(X)"),
    "a flat array is used": cost("y[0, 0]"),
    "past the end": cost("y[m]"),
    "array of integers": cost("a = np.arange(m); a += r"),
    "used as a condition": cost("if r > 0: pass"),
    "where one number belongs": cost("r[0] = r**2"),
    "names left of =": cost("m, n = y.shape"),
    "arrays that are joined": cost("np.hstack([y, X])"),
    "a Python list": cost("list(r) * 0.5"),
    "there is no .": cost("np.inv(X)"),
    "wrong arguments": cost("J(X, y)"),
    "divides by zero": cost("m / 0"),
}
ANSWERS = SLIPPED | SCALED | CRASHED


@pytest.mark.parametrize("words", ANSWERS)
def test_it_is_named(words):
    assert words in check(*ANSWERS[words]).mistake


def test_none_is_left_untried():
    for sentences, tried in [
        ([slip.sentence for slip in SLIPS], SLIPPED),
        (FACTORS, SCALED),
        ([why for _, why, _ in CAUSES], CRASHED),
    ]:
        assert not [text for text in sentences if not any(words in text for words in tried)]
