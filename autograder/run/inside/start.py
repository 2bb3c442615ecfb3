"""A worker's first steps, and the way to run a case where there is no fork."""

import contextlib
import gc
import json
import os
import sys
from typing import NoReturn

from .case import Case
from .watch import ThreadWatch


def main() -> NoReturn:
    setup = json.loads(sys.argv[1])
    sys.dont_write_bytecode = True
    # The channel moves off stdin and stdout, where a stray print or child could reach it.
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in (0, 1, 2):
        os.dup2(nowhere, number)
    os.close(nowhere)
    forking = setup is None
    if forking:
        from .server import await_submission, serve

        os.close(outgoing)
        setup, incoming = await_submission(incoming)
    # The first entry led to the kit, and has done its job.
    sys.path[:] = [path for path in sys.path[1:] + setup["packages"] if os.path.isdir(path)]
    os.chdir(setup["folder"])
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "TEMP", "TMP"], setup["folder"]))
    case = Case(setup)
    if forking:
        serve(incoming, case)
    case.watch = ThreadWatch(case.stop, case.limits["memory_mb"])
    case.clean_up = kill_children
    gc.freeze()  # so that tidying up after a program looks only at its own objects
    case.serve(incoming, outgoing)


def kill_children() -> None:
    """Without process groups, find the processes that the student started by their objects."""
    kinds = [("subprocess", "Popen"), ("multiprocessing.process", "BaseProcess")]
    started = tuple(getattr(sys.modules[m], name) for m, name in kinds if m in sys.modules)
    for item in gc.get_objects() if started else []:
        if issubclass(type(item), started):
            with contextlib.suppress(Exception):
                item.kill()
