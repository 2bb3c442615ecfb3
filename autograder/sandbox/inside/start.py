"""A worker's first steps."""

import gc
import os
import sys
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.program import mark_helper_modules
from autograder.sandbox.inside.protocol import READY, decode

if TYPE_CHECKING or sys.platform == "linux":
    from autograder.sandbox.inside.linux.confine import Box


def main() -> NoReturn:
    setup = decode(sys.argv[1])
    # The channel moves off stdin and stdout, where a stray print or child could reach it.
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in (0, 1, 2):
        os.dup2(nowhere, number)
    os.close(nowhere)
    if setup is None:
        from autograder.sandbox.inside.fork_server import await_submission, serve

        os.close(outgoing)
        case, setup, control = await_submission(incoming)
        move_to(setup)
        box = prepare(case, setup, control)
        assert box
        serve(control, case, box, setup)
    from autograder.sandbox.inside.spawned import SpawnedCase

    move_to(setup)
    case = SpawnedCase(setup)
    if box := prepare(case, setup, None):
        box.enter()
    case.serve(incoming, outgoing)


def move_to(setup: dict[str, Any]) -> None:
    # The first entry led to the kit, and has done its job.
    sys.path[:] = [path for path in sys.path[1:] + setup["packages"] if os.path.isdir(path)]
    os.chdir(setup["folder"])


def prepare(case: Case, setup: dict[str, Any], control: int | None) -> Any:
    """On Linux, returns the case's box. The kit itself is out of reach after this."""
    sys.dont_write_bytecode = True
    box = Box(setup, control) if sys.platform == "linux" else None
    case.folder, temp = (box.folder, box.temp) if box else (os.getcwd(), setup["temp"])
    enforced = box.enforced if box else []
    case.greeting = " ".join([READY.decode(), *enforced]).encode()
    mark_helper_modules(str(case.folder))
    os.environ.update(dict.fromkeys(["TMPDIR", "TEMP", "TMP"], temp), HOME=str(case.folder))
    # For a Python that the student's code starts.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    if setup["packages"]:
        os.environ["PYTHONPATH"] = os.pathsep.join(setup["packages"])
    gc.enable()
    return box
