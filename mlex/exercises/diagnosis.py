"""Judge a function by what it does: compare its answers with the solution's and the mistakes'."""

import inspect
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from mlex.exercises import crashes
from mlex.exercises.exercise import Case, Exercise
from mlex.exercises.running import SECONDS, Answer, Outcome, Stop, as_answer, call
from mlex.exercises.slips import FACTORS, SLIPS
from mlex.exercises.verdict import Verdict, show, show_both

Finding = tuple[str, str]  # a sentence without its full stop, and a hint
Model = Callable[[Case], Answer | None]  # what some function answers; None if it crashes


def close(a: np.ndarray, b: np.ndarray, tolerance: float = 1e-7) -> bool:
    """Equal but for round-off, entry by entry."""
    slack = 1e-4 * tolerance * max(np.abs(b[np.isfinite(b)]).max(initial=0), 1e-3)
    return a.shape == b.shape and np.allclose(a, b, tolerance, slack, equal_nan=True)


def same(got: Answer | None, want: Answer | None, tolerance: float = 1e-7) -> bool:
    if got is None or want is None:
        return got is want
    return len(got) == len(want) and all(close(a, b, tolerance) for a, b in zip(got, want))


def squeezed(answer: Answer | None) -> Answer | None:
    return answer and [part.squeeze() for part in answer]


class Trial:
    """A student's function, run on every case of an exercise."""

    def __init__(self, exercise: Exercise, function: Callable) -> None:
        self.exercise, self.function, self.cases = exercise, function, exercise.cases
        self.deadline = time.monotonic() + SECONDS
        self.solution = self.model(exercise.solution)
        self.outcomes = [self.run(case) for case in self.cases]
        self.got = [outcome.answer for outcome in self.outcomes]
        self.want = [self.solution(case) or [] for case in self.cases]
        self.right = [same(got, want) for got, want in zip(self.got, self.want)]
        # The cases that it answered, each with its answer and the right one.
        self.answered = [(c, g, w) for c, g, w in zip(self.cases, self.got, self.want) if g]

    def run(self, case: Case, order: Sequence[int] = ()) -> Outcome:
        values = self.exercise.values(case)
        values = [values[k] for k in order] or values
        return call(self.function, values, bool(self.exercise.parts), self.deadline)

    def model(self, function: Callable, alter: Callable[[Case], Case] = dict) -> Model:
        def answer(case: Case) -> Answer | None:
            try:
                value = function(*self.exercise.values({**case, **alter(case)}))
            except (ValueError, IndexError, ZeroDivisionError):
                return None
            return as_answer(value, bool(self.exercise.parts))

        return answer

    def acts_like(self, model: Model) -> bool:
        """Does it answer as the model does, and crash where the model crashes?"""
        pairs = zip(self.cases, self.got)
        alike = all(same(squeezed(got), squeezed(model(case)), 1e-6) for case, got in pairs)
        return alike and any(not same(squeezed(g), squeezed(w)) for _, g, w in self.answered)

    def always(self, test: Callable[[np.ndarray, np.ndarray], object]) -> bool:
        """Does test(got, want) hold on every case, for an answer of one part?"""
        pairs = list(zip(self.got, self.want))
        return all(g and len(g) == len(w) == 1 and test(g[0], w[0]) for g, w in pairs)

    def factor(self, model: Model) -> tuple[str, list[float]] | None:
        """If it is the model times a number: that number in words, if known, and case by case."""
        ratios = []
        for case, got in zip(self.cases, self.got):
            want = model(case)
            if not (got and want and len(got) == len(want) == 1 and got[0].size == want[0].size):
                return None
            a, b = got[0].ravel(), want[0].ravel()
            ratios.append(float(a @ b / (b @ b)))
            if not (np.isfinite(ratios[-1]) and ratios[-1] and close(a, ratios[-1] * b, 1e-6)):
                return None
        if np.allclose(ratios, -1):
            return "the right one with the opposite sign", ratios
        for words, size in FACTORS.items():
            for sign, more in ((1, ""), (-1, ", and its sign is wrong")):
                if np.allclose(ratios, [sign * size(c["m"], c["n"]) for c in self.cases]):
                    return words + more, ratios
        return "", ratios


def judge(exercise: Exercise, function: Callable) -> Verdict:
    name = exercise.name
    if not callable(function):
        mistake = "What was passed is a value, not a function."
        hint = f'write mlex.check("{name}", {name}), with no brackets after the function\'s name.'
        return Verdict("wrong", f"Not yet. {mistake}", mistake, hint=hint)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        trial = Trial(exercise, function)
        if all(o.value is ... or isinstance(o.error, NotImplementedError) for o in trial.outcomes):
            return Verdict("unattempted", f"Not attempted: {name} still returns ...")
        for case, outcome, right in zip(trial.cases, trial.outcomes, trial.right):
            if not right:
                findings = (finding for diagnose in DIAGNOSES for finding in diagnose(trial))
                return wrong(trial, case, outcome, next(findings, None))
        for case, outcome in zip(trial.cases, trial.outcomes):
            if outcome.changed:
                return wrong(trial, case, outcome, next(modified(trial)))
        if exercise.trap:
            case, trap = exercise.trap
            outcome = trial.run(case)
            if not same(outcome.answer, trial.solution(case), 1e-4):
                return wrong(trial, case, outcome, (trap.sentence, trap.hint))
    return Verdict("right", f"Right: {name} passed all {len(trial.cases) + bool(exercise.trap)} cases.")


def wrong(trial: Trial, case: Case, outcome: Outcome, finding: Finding | None) -> Verdict:
    """The finding, with the smallest case that shows it."""
    names = trial.exercise.arguments
    got, want = show_both(outcome.answer or [], trial.solution(case) or [])
    if outcome.error is not None:
        late = isinstance(outcome.error, Stop)
        got = "no answer: stopped" if late else crashes.describe(outcome.error)
    elif outcome.answer is None:
        got = "None" if outcome.value is None else f"a {type(outcome.value).__name__}"
    rows = [(name, show(case[name], 10)) for name in names] + [("yours", got)]
    if outcome.error is not None and (line := crashes.own_line(outcome.error)):
        rows.append(("at", line))
    rows.append(("right", want))
    rows += [(f"{names[k]} after", show(value)) for k, value in outcome.changed.items()]
    if outcome.printed.strip():
        rows.append(("printed", " ⏎ ".join(outcome.printed.splitlines()[:4])))
    width = max(len(label) for label, _ in rows)
    table = "\n".join(f"{label:>{width}}: {text}" for label, text in rows)
    if finding is None:
        headline = "Not yet. The answer is wrong, and no mistake that the checker knows fits it."
        return Verdict("wrong", headline, None, table, "work this case by hand, printing each step.")
    return Verdict("wrong", f"Not yet. {finding[0]}.", f"{finding[0]}.", table, finding[1])


def no_answer(trial: Trial) -> Iterator[Finding]:
    """It cannot be called, never ends, or returns no numbers."""
    arguments = trial.exercise.arguments
    try:
        inspect.signature(trial.function).bind(*arguments)
    except TypeError:
        yield "The function takes the wrong number of arguments", f"it is called as {trial.exercise.name}({', '.join(arguments)})."
    except ValueError:
        pass  # a built-in with no signature
    if any(isinstance(outcome.error, Stop) for outcome in trial.outcomes):
        yield f"It was stopped after {SECONDS} seconds, so a loop probably never ends", "what changes on each pass to make the loop's condition false?"
    for outcome in trial.outcomes:
        if outcome.error is None and outcome.value is None:
            how = "prints its answer but returns" if outcome.printed.strip() else "returns"
            yield f"The function {how} nothing (None)", "the caller gets only what follows return, on every path through the function."
        if outcome.error is None and outcome.answer is None:
            items = outcome.value if isinstance(outcome.value, tuple) else [outcome.value]
            if any(map(callable, items)):
                yield "It returns a function or method without calling it", "look for missing brackets ()."
            yield f"It returns a {type(outcome.value).__name__} that is not made of numbers alone", "print what follows return."


def known(trial: Trial) -> Iterator[Finding]:
    """One of the exercise's mistakes, a general slip, or a constant factor."""
    for finding, model in _suspects(trial):
        if trial.acts_like(model):
            yield finding
    if not (found := trial.factor(trial.solution)):
        return
    words, ratios = found
    hint = "compare what multiplies and divides the whole, and each subtraction, with the formula."
    if words:
        yield f"The answer is {words}", hint
    if np.allclose(ratios, ratios[0]) and not np.isclose(ratios[0], 1):
        yield f"The answer is {ratios[0]:.6g} times the right one in every case", hint
    fixed = np.array([case["m"] for case in trial.cases]) / ratios
    if np.allclose(fixed, fixed[0]):
        yield f"It divides by {fixed[0]:.6g} whatever the number of rows, as with a leftover global m", crashes.LEFTOVER


def _suspects(trial: Trial) -> Iterator[tuple[Finding, Model]]:
    exercise = trial.exercise
    for mistake in exercise.mistakes:
        for function in mistake.functions:
            yield (mistake.sentence, mistake.hint), trial.model(function)
    for slip in SLIPS:
        if slip.needs in exercise.arguments:
            yield (slip.sentence, slip.hint), trial.model(exercise.solution, slip.alter)


def shape(trial: Trial) -> Iterator[Finding]:
    """The right numbers, wrongly arranged."""
    always, parts = trial.always, trial.exercise.parts
    hint = "print the .shape of what you return, and read again what the task asks for."
    if not all(trial.got):
        return
    _, got, want = trial.answered[-1]
    if all(same(squeezed(g), squeezed(w)) for _, g, w in trial.answered):
        a, b = next((a, b) for _, g, w in trial.answered for a, b in zip(g, w) if a.shape != b.shape)
        wanted = ["a single number", "a flat array", "rows and columns"][b.ndim]
        yield f"The values are right, but in an array of shape {a.shape} where {wanted} is wanted", hint
    if parts and len(got) != len(want):
        yield f"It returns {len(got)} of the {len(want)} things wanted: {', '.join(parts)}" if len(got) < len(want) else f"It returns more than {', '.join(parts)}", "separate them with commas after return."
    for order in list(permutations(range(len(parts))))[1:]:
        if all(same(g, [w[k] for k in order]) for _, g, w in trial.answered):
            yield f"The results are in the wrong order: {', '.join(parts[k] for k in order)}", hint
    if not parts and isinstance(trial.outcomes[0].value, tuple) and len(trial.outcomes[0].value) > 1:
        if len(got) > 1 or got[0].shape != want[0].shape:
            yield "It returns a tuple of several things, where only one is wanted", "return the one thing that the task names."
    forms: list[tuple[Callable, str]] = [
        (lambda a, b: close(a.T, b), "The answer is transposed: its rows should be its columns"),
        (lambda a, b: b.ndim and close(a, b[..., ::-1]), "The values are in reverse order"),
        (lambda a, b: b.ndim and close(a, np.roll(b, -1, -1)), "The intercept's entry comes last, where it should come first"),
        (lambda a, b: b.ndim and close(a, b[..., 1:]), "The first entry, the intercept's, is missing"),
        (lambda a, b: b.ndim and close(a, b[..., :-1]), "The last entry is missing"),
        (lambda a, b: a.ndim > b.ndim and len(a) and close(a[-1], b), "It returns the value at every step, where only the last is wanted"),
        (lambda a, b: a.ndim > b.ndim and any(close(a.sum(k), b) or close(a.mean(k), b) for k in range(a.ndim)), "The terms are returned one by one: they are never summed or averaged"),
        (lambda a, b: b.ndim and (close(a, b.sum()) or close(a, b.mean())), "Everything is summed into one number, where one for each column is wanted"),
        (lambda a, b: b.ndim > 1 and a.ndim == 1 and (close(a, b.ravel()) or close(a, b.T.ravel())), "The columns are joined into one flat array"),
    ]
    for test, sentence in forms:
        if always(test):
            yield sentence, hint


def swapped(trial: Trial) -> Iterator[Finding]:
    """It is right when given the arguments in another order."""
    names = trial.exercise.arguments
    plain = list(range(len(names)))
    for i, j in combinations(plain, 2):
        moved = plain[i : j + 1]
        for middle in (moved[1:] + moved[:1], moved[-1:] + moved[:-1], [j, *moved[1:-1], i]):
            order = plain[:i] + middle + plain[j + 1 :]
            pairs = zip(trial.cases, trial.want)
            if all(same(trial.run(case, order).answer, want) for case, want in pairs):
                taken = ", ".join(names[k] for k in order)
                yield f"The arguments are swapped: it is right only if given {taken}", f"they arrive as {', '.join(names)}. Check your def line, and each use of them."


def two_mistakes(trial: Trial) -> Iterator[Finding]:
    """A known mistake, and with it a slip or a factor."""
    for (sentence, hint), model in _suspects(trial):
        if (found := trial.factor(model)) and found[0]:
            yield f"{sentence}; apart from that, the answer is {found[0]}", hint
    slips = [slip for slip in SLIPS if slip.needs in trial.exercise.arguments]
    for mistake in trial.exercise.mistakes:
        for function in mistake.functions:
            for slip in slips:
                if trial.answered and trial.acts_like(trial.model(function, slip.alter)):
                    also = slip.sentence[0].lower() + slip.sentence[1:]
                    yield f"{mistake.sentence}; also, {also}", mistake.hint


def ignored(trial: Trial) -> Iterator[Finding]:
    """The answer depends on something other than the arguments."""
    if not trial.answered or not all(np.isfinite(p).all() for _, g, _ in trial.answered for p in g):
        return
    case, got, _ = trial.answered[0]
    if (again := trial.run(case).answer) and not same(again, got):
        yield "Two calls with the same arguments give different answers: something is random, or kept from the last call", "set every variable afresh inside the function."

    def matters(name: str) -> bool:
        for case, got, _ in trial.answered:
            value = np.array(case[name])
            if value.ndim == 0:
                value = case[name] + (1 if isinstance(case[name], int) else 0.0123)
            else:
                (value if value.ndim == 1 else value[:, -1])[...] += np.cos(np.arange(len(value)))
            if not same(trial.run({**case, name: value}).answer, got, 1e-12):
                return True
        return False

    unused = [name for name in trial.exercise.arguments if not matters(name)]
    if unused == trial.exercise.arguments:
        yield "The answer ignores the arguments: it is a remembered constant, or made from global variables", crashes.LEFTOVER
    if unused:
        yield f"The answer ignores {' and '.join(unused)}: a leftover global variable or a fixed value may be used instead, or a term is missing", crashes.LEFTOVER


def sometimes(trial: Trial) -> Iterator[Finding]:
    """It is right on just the cases that have something in common."""
    good = [case for case, right in zip(trial.cases, trial.right) if right]
    if not good:
        return

    def only(key: str) -> bool:
        return trial.right == [case[key] == good[0][key] for case in trial.cases]

    arguments = trial.exercise.arguments
    if "lam" in arguments and only("lam") and good[0]["lam"] == 0 and all(trial.got):
        return  # `one_part` says more
    if "steps" in arguments and only("steps") and good[0]["steps"] == 1:
        yield "The first step is right but later ones are not: something is carried over, or not recomputed", "what must be worked out afresh on each pass?"
    if "degree" in arguments and only("degree"):
        yield f"It is right only when the degree is {good[0]['degree']}", "write out your columns for the case shown."
    for key, what in (("n", "features"), ("m", "rows")):
        if only(key) and not (key == "n" and good[0]["n"] == 1 and all(trial.got)) and good[0]["lam"]:
            yield f"It is right only when the number of {what} is {good[0][key]}: a size is fixed, or comes from a leftover global variable", crashes.LEFTOVER


def crashed(trial: Trial) -> Iterator[Finding]:
    """Judged on the largest case that crashes, whose sizes are easiest to tell apart."""
    for case, outcome in reversed(list(zip(trial.cases, trial.outcomes))):
        if outcome.error is not None:
            given = {key: case[key] for key in (*trial.exercise.arguments, "m", "n")}
            if found := crashes.cause(outcome.error, given):
                yield f"It crashes, probably because {found[0]}", found[1]
            yield f"It crashes with {type(outcome.error).__name__}", "read the message, then run that line on the case shown."


def one_part(trial: Trial) -> Iterator[Finding]:
    """One result, one component or one term is off, and the rest is right."""
    always, answered = trial.always, trial.answered
    hint = "work out that part by hand for the case shown."
    for k, part in enumerate(trial.exercise.parts):
        if all(same(g[:k] + g[k + 1 :], w[:k] + w[k + 1 :]) for _, g, w in answered):
            yield f"Only {part} is wrong", hint
    for _, got, want in answered:
        if (shapes := [part.shape for part in got]) != (wanted := [part.shape for part in want]):
            yield f"The answer has the wrong shape: {', '.join(map(str, shapes[:4]))} where {', '.join(map(str, wanted))} is wanted".replace("where () is", "where a single number is"), crashes.SHAPES
    if any(not np.isfinite(part).all() for _, got, _ in answered for part in got):
        yield "The answer holds NaN or infinity", "look for a division by zero, or the root of a negative number."
    for words, rest in (("the first component, the intercept's, is", np.s_[1:]), ("the last component is", np.s_[:-1]), ("the components after the intercept's are", np.s_[:1])):
        if always(lambda a, b, rest=rest: b.ndim == 1 and close(a[rest], b[rest])):
            where = ", and only when λ > 0" if _right_without_penalty(trial) else ""
            yield f"Only {words} wrong{where}", hint
    if _right_without_penalty(trial):
        yield "It is right when λ = 0, so the mistake is in how the penalty enters", hint
    offset = float(np.ravel(answered[0][1][0] - answered[0][2][0])[0])
    if always(lambda a, b: close(a - offset, b)):
        yield f"The answer is off by {offset:+.6g} in every case: one term is extra or missing", hint
    for digits in range(7):
        if always(lambda a, b, d=digits: close(a, b.round(d), 1e-12) or not d and (close(a, np.trunc(b)) or close(a, np.floor(b)))):
            yield f"The answer is rounded, or cut, to {digits} decimal places", "look for round, int, // or an array of integers."
    if always(lambda a, b: close(a, np.abs(b))):
        yield "The answer has lost its signs, as if abs were applied", "can the right answer be negative?"


def _right_without_penalty(trial: Trial) -> bool:
    unpenalised = [right for case, right in zip(trial.cases, trial.right) if case["lam"] == 0]
    return "lam" in trial.exercise.arguments and all(unpenalised)


def modified(trial: Trial) -> Iterator[Finding]:
    for outcome in trial.outcomes:
        for k in outcome.changed:
            yield f"It overwrites the caller's {trial.exercise.arguments[k]}: the argument is changed in place", "-=, /= and a[0] = change the caller's array, and b = a makes no copy."


# The most exact come first. The first finding is the verdict.
DIAGNOSES = [no_answer, known, shape, swapped, two_mistakes, ignored, sometimes, crashed, one_part, modified]
