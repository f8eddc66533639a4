"""The lessons' exercises, and the checker that names a student's mistake."""

from collections.abc import Callable

from mlex.exercises import lesson1, lesson2, lesson3, lesson4
from mlex.exercises.judge import judge
from mlex.exercises.verdict import Verdict

EXERCISES = {
    exercise.name: exercise
    for lesson in (lesson1, lesson2, lesson3, lesson4)
    for exercise in lesson.EXERCISES
}


def check(name: str, function: Callable) -> Verdict:
    """Try `function` on several cases, and say whether it is right and, if not, why."""
    if not isinstance(name, str) or name not in EXERCISES:
        raise ValueError(f"No exercise is named {name!r}. The names are: {', '.join(EXERCISES)}.")
    return judge(EXERCISES[name], function)
