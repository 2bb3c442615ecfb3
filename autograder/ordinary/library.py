"""The parts of Python's library that act on the case while an ordinary test runs."""

import dataclasses
import inspect
import os
import pkgutil
import random
import runpy
import subprocess
import sys
import unittest
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from gradescope_utils.autograder_utils import files as gradescope_files

from autograder.ordinary.asserts import HOOK
from autograder.ordinary.claims import CLOSE
from autograder.ordinary.identity import CLASS_CHECKS
from autograder.ordinary.inside._live_mirrors import is_mirror
from autograder.ordinary.pending import StudentModule, resolved
from autograder.ordinary.programs import Process
from autograder.ordinary.running import RunningTest

APPROX: Any = type(pytest.approx(0))  # which also compares each number of a list or a dictionary


def _statically(find: Any, item: Any, *args: Any, **keywords: Any) -> Any:
    """Not tied to one test, since `typing` keeps the first getattr_static that it sees."""
    if not is_mirror(item):
        return None
    return item.__peer__.ask("call", find, (item, *args), tuple(keywords.items()))


def redirect_library(running: RunningTest) -> None:
    """Replace the parts of Python's library that would miss the case, or go round it."""
    patches = running.patches

    def before(owner: Any, name: str, notice: Callable[..., Any]) -> None:
        """`notice` sees each call first. Unless it gives None, it has done the work."""
        original = getattr(owner, name)

        def replacement(*args: Any, **keywords: Any) -> Any:
            done = notice(*args, **keywords)
            return original(*args, **keywords) if done is None else done

        patches.replace(owner, name, replacement)

    def seed(*args: Any, **keywords: Any) -> None:
        patches.seeded = True

    def monkeypatched(_: Any, target: Any, name: Any = "", *args: Any, **more: Any) -> None:
        if type(target) is str:
            path, _, name = target.rpartition(".")
            target = pkgutil.resolve_name(path)
        patches.watch(target, name)

    def run_path(path: Any, init_globals: Any = None, run_name: str = "<run_path>") -> Any:
        file = running.stage.students_file(path)
        return running.ask("run", file, run_name) if file else None

    def run_module(name: str, _: Any = None, run_name: str = "", **more: Any) -> Any:
        return run_path(name.replace(".", "/") + ".py", None, run_name or name)

    def source(item: Any) -> Any:
        item = resolved(item) if type(item) is StudentModule else item
        return running.ask("source", item) if is_mirror(item) else None

    def submitted(paths: list[str], base: str = "") -> list[str]:
        running.touched = True
        submission = running.student.session.submission
        arrived = {*submission.files, *submission.unused}.difference(submission.missing)
        return [path for path in paths if Path(path).as_posix() not in arrived]

    def stack(*args: Any, **keywords: Any) -> None:
        if running.callbacks:
            running.refuse("inspect can't see the student's frames from a test's own object")

    def tracing(function: Any) -> None:
        if function and HOOK in sys._getframe(2).f_globals:  # doctest sets one too
            running.refuse("sys.settrace and sys.setprofile can't see student code. Use a patch")

    def in_the_case(function: Any, *args: Any, **keywords: Any) -> Any:
        if args and is_mirror(args[0]):
            return running.ask("call", function, args, tuple(keywords.items()))
        return None

    def approximately(wanted: Any, item: Any) -> bool:
        def is_close(number: Any) -> bool:
            return bool(close_enough(pytest.approx(number, wanted.rel, wanted.abs), item))

        if (passed := bool(close_enough(wanted, item))) and is_mirror(item):
            running.claims.note(CLOSE, item, wanted.expected, is_close)
        return passed

    close_enough = APPROX.__eq__
    patches.replace(APPROX, "__eq__", approximately)
    for name in ("asdict", "astuple", "fields", "is_dataclass", "replace"):
        before(dataclasses, name, partial(in_the_case, getattr(dataclasses, name)))
    before(inspect, "isabstract", partial(in_the_case, inspect.isabstract))
    if running.stage.is_own_text("getattr_static"):
        before(inspect, "getattr_static", partial(_statically, inspect.getattr_static))
    before(sys, "settrace", tracing)
    before(sys, "setprofile", tracing)
    for name, function in CLASS_CHECKS.items():
        patches.replace(unittest.case, name, function)
    before(inspect, "getouterframes", stack)
    before(random, "seed", seed)
    before(random, "setstate", seed)
    before(pytest.MonkeyPatch, "setattr", monkeypatched)
    if mock := sys.modules.get("unittest.mock"):
        before(mock._patch, "get_original", lambda p: patches.watch(p.getter(), p.attribute))
    before(runpy, "run_path", run_path)
    before(runpy, "run_module", run_module)
    before(inspect, "getsourcelines", source)
    patches.replace(gradescope_files, "check_submitted_files", submitted)
    patches.replace(subprocess, "Popen", partial(Process, running))
    patches.replace(os, "system", lambda command: subprocess.call(command, shell=True) << 8)
