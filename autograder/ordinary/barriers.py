"""When the reference fails an ordinary test, name what the test did that can't reach a case."""

import os
import sys

from autograder.ordinary.inside._live_mirrors import is_mirror
from autograder.ordinary.running import RunningTest

ADVICE = (
    "If the solution passes this test under plain pytest, the test does something that can't cross "
    "to the process where student code runs."
)
OUTSIDE = "It uses {}, outside its working folder. Use tmp_path, tempfile or a bare file name."
STAND_IN = (
    "It got a {} from the solution, and has only a stand-in for that. "
    "Compare plain data instead, such as its str(), list() or to_dict()."
)
OTHERWISE = (
    "Its last step was {}. Each test also starts afresh, so none can rely on an earlier one."
)
SPOKEN_FOR = {"builtins", "enum", "abc"}  # whose stand-ins work like the real thing


def barrier(running: RunningTest, error: BaseException | None) -> str:
    attempts = running.student.attempts
    last = attempts[-1].what if attempts else "to import the solution"
    return f"{ADVICE} {_outside(running, error) or _stand_in(running) or OTHERWISE.format(last)}"


def _outside(running: RunningTest, error: BaseException | None) -> str:
    missed = [error.filename] if type(error) is FileNotFoundError else []
    for text in [*missed, *running.told, *running.heard]:
        if type(text) is str and os.path.isabs(text) and not running.stage.room.holds(text):
            folder = os.path.dirname(text)
            if os.path.isdir(folder) and folder != os.path.dirname(folder):
                return OUTSIDE.format(text)
    return ""


def _stand_in(running: RunningTest) -> str:
    """An object of a library's class, which the test's copy of that library doesn't know."""
    for recent in reversed(running.recent):
        kind = type(recent.result)
        top = kind.__module__.partition(".")[0]
        is_library = top in sys.modules and top not in running.stage.importer.students
        if is_mirror(kind) and is_library and top not in SPOKEN_FOR:
            return STAND_IN.format(f"{top}.{kind.__name__}")
    return ""
