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
    """All the objects that hold others, but for those that gc.freeze has set aside."""
    objects = gc.get_objects()
    known, found = set(map(id, objects)), objects
    while found:  # the collector doesn't list one that holds only numbers and text
        held = {id(each): each for each in gc.get_referents(*found) if type(each) in (dict, tuple)}
        found = [held[key] for key in held.keys() - known]
        known.update(held)
        objects += found
    return objects


class Renewal:
    def __init__(self, objects: list[Any], own: list[Any], folder: str) -> None:
        """Looks after `objects`, any that aren't frozen, and all modules, but not `own` objects."""
        for kind in [each for each in objects if type(each) is ABCMeta]:
            with contextlib.suppress(Exception):  # it makes a set for each answer at first use
                issubclass(kind, kind), issubclass(Renewal, kind)
        objects, own = objects + everything(), [*own, self]
        self.depth = sys.getrecursionlimit()
        self.folder, self.modules = folder + os.sep, set(sys.modules)
        spaces = [vars(module) for module in sys.modules.values() if hasattr(module, "__dict__")]
        watched = {id(each): each for each in (*objects, *spaces) if type(each) is not FrameType}
        for each in (*own, *(getattr(each, "__dict__", None) for each in own)):
            watched.pop(id(each), None)
        self.caches = [each for each in watched.values() if type(each) is CACHED]
        self._clear_caches()
        # Python keeps notes on what a class holds, so writing to its dictionary isn't safe.
        classes = [each for each in watched.values() if issubclass(type(each), type)]
        of_classes = set(map(id, gc.get_referents(*classes)))
        self.fixed: list[Any] = []
        self.copies: list[tuple[Any, Any]] = []
        for key, each in watched.items():
            if type(each) in (dict, list, set) and key not in of_classes:
                self.copies.append((each, each.copy()))
            elif type(each) is not tuple:
                self.fixed.append(each)
        self.held, self.settings = gc.get_referents(*self.fixed), _settings()
        self.numpy = sys.modules.get("numpy.random")
        self.numpys_chance = self.numpy and self.numpy.get_state()
        gc.collect()
        gc.freeze()

    def undo(self, drivers: list[str]) -> bool:
        """Whether the interpreter is as it was."""
        sys.setrecursionlimit(self.depth)
        imported = sys.modules.keys() - self.modules - set(drivers)
        if not all(map(self._leaves_no_trace, imported)) or _settings() != self.settings:
            return False
        self._put_back()
        gc.collect()
        self._put_back()  # again, as __del__ methods have run
        if self.numpy:
            self.numpy.set_state(self.numpys_chance)
        held = gc.get_referents(*self.fixed)
        left = [each.__code__ for each in gc.get_objects() if type(each) is FunctionType]
        same = len(held) == len(self.held) and all(map(is_, held, self.held))
        return same and not any(map(is_students, left)) and _settings() == self.settings

    def _leaves_no_trace(self, module: str) -> bool:
        """The student's own, or a library's that is written in Python."""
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
                    now.pop(key, None) if type(now) is dict else now.discard(key)


def _settings() -> list[object]:
    """What Python or the system keeps, rather than an object."""
    tuned = [sys.getrecursionlimit(), sys.getswitchinterval(), gc.isenabled(), gc.get_threshold()]
    digits = getattr(sys, "get_int_max_str_digits", int)()
    hooks = [sys.gettrace(), sys.getprofile(), _thread._count()]
    os.umask(mask := os.umask(0o022))
    context = repr(dict(copy_context()))  # such as decimal's precision
    return [*tuned, digits, *hooks, mask, context, os.getcwd(), *os.environ.items()]
