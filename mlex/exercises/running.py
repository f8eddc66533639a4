"""Call a student's function so that nothing it does reaches the notebook."""

import ctypes
import io
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

SECONDS = 4  # for all the calls of one check

Answer = list[np.ndarray]  # one array, or several when a function returns several things


class Stop(BaseException):
    """Raised inside a function that has run out of time."""


@dataclass
class Outcome:
    """What one call did. `answer` is None unless it returned numbers."""

    value: Any = None
    answer: Answer | None = None
    error: BaseException | None = None
    printed: str = ""
    changed: dict[int, Any] = field(default_factory=dict)  # modified arguments, by position


class Notepad(io.StringIO):
    """Keeps the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(300 - self.tell(), 0)])
        return len(text)


def as_answer(value: Any, several: bool) -> Answer | None:
    """Numbers in any container as arrays of floats."""

    def array(item: Any) -> np.ndarray | None:
        try:
            made = np.asarray(item)
        except ValueError:
            return None
        if made.dtype.kind in "iuf" or all(isinstance(entry, Real) for entry in made.flat):
            return made.astype(float)
        return None

    whole = None if several and isinstance(value, tuple | list) else array(value)
    if whole is not None:
        return [whole]
    parts = [array(item) for item in value] if isinstance(value, tuple | list) else []
    found = [part for part in parts if part is not None]
    return found if found and len(found) == len(parts) else None


def call(function: Callable, arguments: list, several: bool, deadline: float) -> Outcome:
    """Run in a thread, which can be stopped on every system and leaves interrupts to this one."""
    from IPython.utils.capture import capture_output

    if time.monotonic() > deadline:
        return Outcome(error=Stop())
    outcome, notepad, done = Outcome(), Notepad(), threading.Event()
    before = [np.copy(argument) for argument in arguments]

    def work() -> None:
        try:
            with np.errstate(all="ignore"):
                outcome.value = function(*arguments)
                outcome.answer = as_answer(outcome.value, several)
        except BaseException as error:
            outcome.error = error
        done.set()

    worker = threading.Thread(target=work, daemon=True)
    with (
        capture_output(stdout=False, stderr=False),  # what it passes to display()
        redirect_stdout(notepad),
        redirect_stderr(notepad),
    ):
        try:
            worker.start()
            while not done.wait(0.05) and time.monotonic() < deadline:
                pass
        finally:
            give_up = time.monotonic() + 0.5  # a bare `except` may swallow the first few
            while not done.is_set() and worker.is_alive() and time.monotonic() < give_up:
                thread = ctypes.c_ulong(worker.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stop))
                done.wait(0.002)
    if isinstance(outcome.error, KeyboardInterrupt):
        raise outcome.error
    if time.monotonic() > deadline:
        stopped = outcome.error if isinstance(outcome.error, Stop) else Stop()
        return Outcome(error=stopped, printed=notepad.getvalue())
    outcome.printed = notepad.getvalue()
    outcome.changed = {
        k: new for k, new in enumerate(arguments) if not np.array_equal(before[k], new)
    }
    return outcome
