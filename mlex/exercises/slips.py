"""Mistakes that can happen in any exercise, written once."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mlex.exercises.exercise import Case


class Slip(NamedTuple):
    """A function makes this slip if it acts as the solution does on altered arguments."""

    needs: str  # the argument that an exercise must have
    alter: Callable[[Case], Case]
    sentence: str
    hint: str


def _times(name: str, factor: Callable[[Case], float], sentence: str, hint: str) -> Slip:
    return Slip(name, lambda c: {name: c[name] * factor(c)}, sentence, hint)


def _only(rows: Any) -> Callable[[Case], Case]:
    """Zero every other row, which drops it from a sum and leaves m alone."""

    def alter(c: Case) -> Case:
        keep = np.isin(np.arange(c["m"]), np.arange(c["m"])[rows])
        return {"X": c["X"] * keep[:, None], "y": c["y"] * keep}

    return alter


LAM = "in the formula, exactly what multiplies and divides the penalty's term?"
ALPHA = "work out the first step by hand, and compare it with yours."
RANGE = "print list(range(...)) for your loop, and count."

SLIPS = [
    _times(
        "lam",
        lambda c: 0,
        "The penalty has no effect: lam is ignored",
        "where does λ enter the formula? Check that the result of that line is used.",
    ),
    _times("lam", lambda c: c["m"], "λ is too large by a factor of m", LAM),
    _times("lam", lambda c: 1 / c["m"], "λ is too small by a factor of m", LAM),
    _times("lam", lambda c: 2, "The penalty is twice as large as it should be", LAM),
    _times("lam", lambda c: 1 / 2, "The penalty is half as large as it should be", LAM),
    _times("lam", lambda c: 2 * c["m"], "The penalty is too large by a factor of 2m", LAM),
    _times("lam", lambda c: 1 / (2 * c["m"]), "The penalty is divided by 2m once too often", LAM),
    _times(
        "lam",
        lambda c: c["m"] ** 2,
        "The penalty is multiplied by m where it should be divided by m",
        "a / 2 * m means (a / 2) * m.",
    ),
    _times(
        "lam",
        lambda c: -1,
        "The penalty has the wrong sign: it is subtracted",
        "should large coefficients raise the cost or lower it?",
    ),
    _times("lam", lambda c: c["lam"], "λ is squared, or applied twice", LAM),
    _times(
        "lam", lambda c: c["lam"] and c["lam"] ** -0.5, "The square root of λ is used for λ", LAM
    ),
    _times(
        "alpha",
        lambda c: -1,
        "Each step goes uphill: the sign of the update is wrong",
        "the gradient points the way in which J rises.",
    ),
    Slip("lam", lambda c: {"lam": 1.0}, "The penalty is not multiplied by lam: λ is always 1", LAM),
    Slip(
        "lam",
        lambda c: {"lam": c["alpha"]},
        "alpha is used where lam belongs",
        "check the order of the arguments in each call.",
    ),
    _times(
        "alpha",
        lambda c: c["m"],
        "Each step is m times too long: the gradient's 1/m is missing",
        ALPHA,
    ),
    _times(
        "alpha",
        lambda c: 1 / c["m"],
        "Each step is m times too short: it is divided by m twice",
        ALPHA,
    ),
    _times(
        "alpha",
        lambda c: 2,
        "Each step is twice too long: a factor of 2 is left in the gradient",
        ALPHA,
    ),
    _times(
        "alpha",
        lambda c: 1 / 2,
        "Each step is half as long as it should be: the cost's ½ is left in the gradient",
        ALPHA,
    ),
    _times(
        "alpha",
        lambda c: c["m"] ** 2,
        "Each step is multiplied by m where it should be divided by m",
        ALPHA,
    ),
    _times("alpha", lambda c: c["alpha"], "α is applied twice in each step", ALPHA),
    _times(
        "alpha",
        lambda c: c["m"] / (c["n"] + 1),
        "The gradient is divided by the number of columns, not of rows",
        "m counts the examples.",
    ),
    Slip("steps", lambda c: {"steps": c["steps"] - 1}, "It takes one step too few", RANGE),
    Slip("steps", lambda c: {"steps": c["steps"] + 1}, "It takes one step too many", RANGE),
    Slip(
        "steps",
        lambda c: {"steps": 1},
        "Only one step counts: it returns inside the loop, has no loop, or starts each step from the first θ",
        "print θ on each pass, and look at the indentation of return.",
    ),
    Slip(
        "steps",
        lambda c: {"steps": 0},
        "θ comes back as it went in: the update is never kept",
        "which variable receives the new value, and which is returned?",
    ),
    Slip(
        "steps",
        lambda c: {"theta": 0 * c["theta"]},
        "Descent starts from zero and ignores the theta that was passed in",
        "the caller chooses the starting point.",
    ),
    Slip(
        "degree",
        lambda c: {"degree": c["degree"] - 1},
        "The highest power is missing: the powers stop at degree − 1",
        RANGE,
    ),
    Slip("degree", lambda c: {"degree": c["degree"] + 1}, "There is one power too many", RANGE),
    Slip(
        "y",
        _only(slice(1, None)),
        "The first row is left out, as if indices began at 1",
        "Python counts from 0.",
    ),
    Slip("y", _only(slice(-1)), "The last row is left out", "range(m) already stops at m − 1."),
    Slip(
        "y",
        _only(slice(1)),
        "Only the first row is counted, as when return is inside the loop",
        "look at the indentation of return.",
    ),
    Slip(
        "y",
        _only(slice(-1, None)),
        "Only the last row is counted: the total is overwritten, not added to",
        "compare = with +=, and look at where the total is set to zero.",
    ),
    Slip(
        "y",
        lambda c: {"y": -c["y"]},
        "y enters with the wrong sign",
        "a residual is the prediction minus y.",
    ),
    Slip(
        "theta",
        lambda c: {"theta": np.r_[0, c["theta"][1:]]},
        "The intercept θ₀ is left out",
        "what should the model predict when every feature is 0?",
    ),
]

# What an answer may be off by, as a whole. Each is tried with either sign.
FACTORS: dict[str, Callable[[int, int], float]] = {
    "twice the right one: a ½ is missing, or a 2 is extra": lambda m, n: 2,
    "half the right one: a ½ is extra": lambda m, n: 1 / 2,
    "m times the right one: a division by m is missing": lambda m, n: m,
    "the right one divided by m: it is divided by m once too often": lambda m, n: 1 / m,
    "2m times the right one: a division by 2m is missing": lambda m, n: 2 * m,
    "m/2 times the right one: it is divided by 2 in place of m": lambda m, n: m / 2,
    "the right one divided by 2m: that division is extra": lambda m, n: 1 / (2 * m),
    "m² times the right one: it is multiplied by m where it should be divided": lambda m, n: m * m,
    "divided by m − 1 where it should be divided by m": lambda m, n: m / (m - 1),
    "divided by m + 1 where it should be divided by m": lambda m, n: m / (m + 1),
    "divided by the number of columns, where m is the number of rows": lambda m, n: m / (n + 1),
    "divided by the number of features, where m is the number of rows": lambda m, n: m / n,
    "divided by the number of entries of X, where m is the number of rows": lambda m, n: (
        1 / (n + 1)
    ),
}
