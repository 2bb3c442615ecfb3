"""Put an interpreter back as it was before any student code ran, which is quicker than a new one.

Every list, set and dictionary that was there gets its contents back, so the student's modules go,
and so does any mark on a library's. If anything else has changed, the interpreter is given up.
docs/isolation.md says what this can't see.
"""

import _thread
import contextlib
import gc
import os
import sys
from abc import ABCMeta
from contextvars import copy_context
from functools import lru_cache
from operator import is_
from types import FrameType, FunctionType
from typing import Any

from autograder.sandbox.inside.stack import is_students

CACHED = type(lru_cache(len))


def everything() -> list[Any]:
    """Return all the objects that hold others, but for those that gc.freeze has set aside."""
    objects = gc.get_objects()
    known = set(map(id, objects))
    found = objects
    while found:  # the collector doesn't list one that holds only numbers and text
        held = {id(each): each for each in gc.get_referents(*found) if type(each) in (dict, tuple)}
        found = [held[key] for key in held.keys() - known]
        known.update(held)
        objects += found
    return objects


class Renewal:
    """A record of the interpreter's state, which `undo` goes back to."""

    def __init__(self, objects: list[Any], own: list[Any], folder: str) -> None:
        """Record `objects`, any that aren't frozen, and all modules, but not the `own` objects."""
        _fill_abstract_class_caches(objects)
        objects = objects + everything()
        self.recursion_limit = sys.getrecursionlimit()
        self.folder = folder + os.sep
        self.modules = set(sys.modules)
        objects += [vars(module) for module in sys.modules.values() if hasattr(module, "__dict__")]
        watched = {id(each): each for each in objects if type(each) is not FrameType}
        for each in [*own, self]:
            watched.pop(id(each), None)
            watched.pop(id(getattr(each, "__dict__", None)), None)
        self.caches = [each for each in watched.values() if type(each) is CACHED]
        self._clear_caches()
        # Python keeps notes on what a class holds, so writing to its dictionary isn't safe.
        classes = [each for each in watched.values() if issubclass(type(each), type)]
        of_classes = set(map(id, gc.get_referents(*classes)))
        self.fixed: list[Any] = []  # objects that can only be checked for change
        self.copies: list[tuple[Any, Any]] = []  # containers, each with what it holds now
        for key, each in watched.items():
            if type(each) in (dict, list, set) and key not in of_classes:
                self.copies.append((each, each.copy()))
            elif type(each) is not tuple:
                self.fixed.append(each)
        self.held = gc.get_referents(*self.fixed)
        self.settings = _settings()
        self.numpy_random = sys.modules.get("numpy.random")
        if self.numpy_random:
            self.numpy_state = self.numpy_random.get_state()
        gc.collect()
        gc.freeze()

    def undo(self, drivers: list[str]) -> bool:
        """Put back what can be put back, and return whether the interpreter is as it was."""
        sys.setrecursionlimit(self.recursion_limit)
        imported = sys.modules.keys() - self.modules - set(drivers)
        if not all(map(self._leaves_no_trace, imported)) or _settings() != self.settings:
            return False
        self._put_back()
        gc.collect()
        self._put_back()  # again, as __del__ methods have run
        if self.numpy_random:
            self.numpy_random.set_state(self.numpy_state)
        held = gc.get_referents(*self.fixed)
        if len(held) != len(self.held) or not all(map(is_, held, self.held)):
            return False
        alive = [each.__code__ for each in gc.get_objects() if type(each) is FunctionType]
        return not any(map(is_students, alive)) and _settings() == self.settings

    def _leaves_no_trace(self, module: str) -> bool:
        """Return whether a module is the student's, or a standard one written in Python."""
        names = getattr(sys.modules[module], "__dict__", {})
        file = str(names.get("__file__") or next(iter(names.get("__path__", [])), ""))
        is_library = module.partition(".")[0] in sys.stdlib_module_names
        return file.startswith(self.folder) or (is_library and file.endswith(".py"))

    def _clear_caches(self) -> None:
        for cache in self.caches:
            CACHED.cache_clear(cache)

    def _put_back(self) -> None:
        self._clear_caches()
        for now, then in self.copies:
            if type(now) is list:
                now[:] = then
                continue
            now.update(then)  # never emptied, since running code may need it
            if len(now) != len(then):
                for key in set(now).difference(then):
                    if type(now) is dict:
                        now.pop(key, None)
                    else:
                        now.discard(key)


def _fill_abstract_class_caches(objects: list[Any]) -> None:
    """Have each abstract class make its sets of yes and no answers, as it does at first use."""
    for kind in objects:
        if type(kind) is ABCMeta:
            with contextlib.suppress(Exception):
                issubclass(kind, kind)
                issubclass(Renewal, kind)


def _settings() -> list[object]:
    """Return the state that Python or the system keeps outside any object."""
    mask = os.umask(0o022)  # it can only be read by setting it
    os.umask(mask)
    return [
        sys.getrecursionlimit(),
        sys.getswitchinterval(),
        sys.get_int_max_str_digits() if hasattr(sys, "get_int_max_str_digits") else None,
        sys.gettrace(),
        sys.getprofile(),
        gc.isenabled(),
        gc.get_threshold(),
        _thread._count(),  # threading.active_count() misses threads that it didn't start
        repr(dict(copy_context())),  # such as decimal's precision
        mask,
        os.getcwd(),
        *os.environ.items(),
    ]
