"""Write down each thing that a test does with student code, as the student would type it."""

import re
from pathlib import PurePath
from typing import Any

from autograder.feedback.formatting import shortened, shown
from autograder.ordinary.access import importable
from autograder.ordinary.inside._live_arrays import is_array
from autograder.ordinary.inside._live_mirrors import Mirror, is_mirror
from autograder.sandbox.inside.serialize import Packer, unpack
from autograder.student.attempt import Attempt
from autograder.student.calls import Call

SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
SIGNS |= {"pow": "**", "and": "&", "or": "|", "xor": "^", "matmul": "@"}
SIGNS |= {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
FORMS = {"getitem": "{}[{}]", "setitem": "{}[{}] = {}", "contains": "{1} in {0}", "neg": "-{}"}
FORMS |= {"delitem": "del {}[{}]", "enter": "with {}:", "exit": "the end of `with {}`"}
INCIDENTAL = {f"__{w}__" for w in ("init", "eq", "ne", "lt", "le", "gt", "ge", "hash", "repr")}
INCIDENTAL |= {"__contains__"}


class FunctionCall(Call):
    """A call of one of the student's functions on plain data, which the template may not have."""

    is_nested = False

    def _names(self) -> list[str]:
        numbered = [f"argument {n + 1}" for n in range(len(self.args))]
        named = self.student.assignment.parameters.get(self.subject, [])
        return [*named, *numbered[len(named) :]]


class Operation(Attempt):
    """Anything else: a method, an operator, an attribute, or a call that involves objects."""

    action = "call"  # or another of those in _live_actions.py
    gave = ""  # the name that later steps know its result by
    owner = ""  # the class whose method it runs
    is_nested = False  # a callback took it, in the middle of another step


def is_call(attempt: Attempt) -> bool:
    """Whether it ran a function or the program, and didn't just look at something."""
    return not isinstance(attempt, Operation) or attempt.action not in ("get", "set", "delete")


def is_construction(attempt: Attempt) -> bool:
    return attempt.subject == "__init__"


def is_work(attempt: Attempt) -> bool:
    """Whether it is a call that does more than make, compare or show an object."""
    return is_call(attempt) and attempt.subject not in INCIDENTAL


def words_of(attempt: Attempt) -> set[str]:
    """Among them are the names of the objects that it involves."""
    gave = attempt.gave if isinstance(attempt, Operation) else ""
    return set(re.findall(r"\w+", f"{gave} {attempt.what}"))


class Names:
    """What to call each stand-in. None of the student's code runs to find that."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._counts: dict[str, int] = {}
        self._owners: dict[int, str] = {}  # for each method, the class that it came from
        self.functions: set[int] = set()  # those that came straight from a module
        self.modules: set[int] = set()

    def of(self, item: Any) -> str:
        if id(item) in self._names:
            return self._names[id(item)]
        if type(item) is Mirror:
            return shortened(item.__name__)
        if is_mirror(item):
            word = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(item).__name__[:40]).lower()
            count = self._counts[word] = self._counts.get(word, 0) + 1
            return self._names.setdefault(id(item), f"{word}{count}" if count > 1 else word)
        name = item.__name__ if isinstance(item, type | type(len) | type(shown)) else ""
        if name and importable(item):
            return name
        return f"<the test's {name.strip('<>') or type(item).__name__}>"

    def note_attribute(self, owner: Any, name: str, value: Any) -> None:
        if is_mirror(value):
            self._names.setdefault(id(value), self.path(owner, name))
            if id(owner) in self.modules and type(value).__name__ == "function":
                self.functions.add(id(value))
            elif id(owner) not in self.modules and type(value).__name__ in ("method", "function"):
                self._owners[id(value)] = _class_name(owner)

    def owner(self, action: str, item: Any) -> str:
        """The class whose method a step runs, or nothing."""
        if action == "operate" or (action == "call" and type(item) is Mirror):
            return _class_name(item)
        return self._owners.get(id(item), "") if action == "call" else ""

    def is_named(self, item: Any) -> bool:
        return id(item) in self._names

    def path(self, owner: Any, name: str) -> str:
        return name if id(owner) in self.modules else f"{self.of(owner)}.{name}"

    def copy(self, value: Any) -> tuple[Any, bool]:
        """The value as it is now, with names for its objects, and whether it is all plain data."""
        packer = _Naming(self)
        return unpack(packer.pack(value)), not packer.left_out

    def describe(self, action: str, args: tuple[Any, ...]) -> tuple[str, str]:
        """The student's function that it is about, and the step in Python."""
        item, *more = args
        if action == "call":
            values, keywords = self.copy((more[0], more[1]))[0]
            given = [*map(shown, values), *(f"{key}={shown(value)}" for key, value in keywords)]
            subject = "__init__" if type(item) is Mirror else self.of(item).rpartition(".")[2]
            return subject, f"{self.of(item)}({', '.join(given)})"
        if action == "operate":
            word, parts = more[1].strip("_"), [self.of(item), *map(shown, self.copy(more[2])[0])]
            if word in FORMS:
                return more[1], FORMS[word].format(*parts)
            if word in SIGNS or word[1:] in SIGNS:
                sign = SIGNS.get(word) or SIGNS[word[1:]] + "=" * (word[0] == "i")
                return more[1], f" {sign} ".join(parts[::-1] if word[0] == "r" else parts)
            return more[1], f"{word}({', '.join(parts)})"
        if action == "set":
            return more[0], f"{self.path(item, more[0])} = {shown(self.copy(more[1])[0])}"
        if action in ("get", "delete"):
            return more[0], "del " * (action == "delete") + self.path(item, more[0])
        if action in ("import", "run"):
            return "", f"import {item}" if action == "import" else f"python {item}"
        return "", f"{action}({item if type(item) is str else self.of(item)})"


def _class_name(item: Any) -> str:
    return (item if type(item) is Mirror else type(item)).__name__


class _Naming(Packer):
    def __init__(self, names: Names) -> None:
        super().__init__()
        self.names = names

    def pack(self, item: Any) -> Any:
        if is_mirror(item) and not issubclass(type(item), list | dict | set | tuple):
            return self.other(item)
        return super().pack(item)

    def other(self, item: Any) -> Any:
        if is_array(item):
            return self.opaque(" ".join(repr(item).split()))
        return self.opaque(
            repr(str(item)) if issubclass(type(item), PurePath) else self.names.of(item)
        )
