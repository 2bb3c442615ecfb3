"""Let careless code signal only its own processes."""

import errno
import gc
import os
import sys
from typing import Any

from autograder.sandbox.inside.audit import Checks

PROCESS_CLASSES = {"subprocess": "Popen", "multiprocessing.process": "BaseProcess"}


def signal_checks() -> Checks:
    """Return checks that refuse a signal to any process that the case didn't start."""
    return {"os.kill": _check_kill, "os.killpg": _check_kill}


def started_processes() -> list[Any]:
    """Return the objects of the processes that subprocess and multiprocessing have started."""
    classes = tuple(
        getattr(sys.modules[module], name)
        for module, name in PROCESS_CLASSES.items()
        if hasattr(sys.modules.get(module), name)
    )
    if not classes:
        return []
    return [item for item in gc.get_objects() if issubclass(type(item), classes)]


def _check_kill(target: int, number: int) -> None:
    # A group is named by the id of its first process, which os.kill takes with a minus sign.
    if target == -1 or not _is_own(abs(target)):
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def _is_own(process: int) -> bool:
    if process == os.getpid():
        return True
    if sys.platform != "win32" and os.getpgid(process) == os.getpgrp():
        return True
    return any(getattr(started, "pid", None) == process for started in started_processes())
