"""generated.toml: test cases that were written from the reference, and the rules they keep to.

It lies beside the transcripts, in sample_io/NAME/. docs/generated-cases.md explains each key.
What the cases draw is too long to read, so that is beside it in pictures.json.
"""

import ast
import collections
import datetime
import decimal
import fractions
import json
import math
import re
import shlex
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

from autograder.course.text import read_text
from autograder.course.toml_tables import fill, read_toml, take_version
from autograder.errors import KitError
from autograder.pictures.picture import NewTurtle

FILE = "generated.toml"
PICTURES_FILE = "pictures.json"
VERSION = 1  # of both files
NAME_PREFIX = "generated-"
PROGRAM = "the program"  # the subject of a case that runs the whole file

# What the text of a value may use, besides Python's built-in names.
VALUE_NAMES = {
    "Decimal": decimal.Decimal,
    "Fraction": fractions.Fraction,
    "Turtle": NewTurtle,
    "datetime": datetime,
    "deque": collections.deque,
    "inf": math.inf,
    "turtle": SimpleNamespace(Turtle=NewTurtle),
}
DRAWING = re.compile(r"(?m)(?:^[^\w\n]+\n){2,}")

Answer = Literal["yes", "no", "unanswered"]


class ParsedCall(NamedTuple):
    """A call, with its arguments as values."""

    name: str
    args: list[Any]
    keywords: dict[str, Any]


@dataclass(frozen=True)
class Step:
    """One line of a case that works with objects, and what it gives. "" is not checked."""

    do: str
    returns: str = ""
    raises: str = ""
    prints: str = ""


@dataclass(frozen=True)
class GeneratedCase:
    """A call, some steps with objects, or else a run of the program, and what the reference did.

    A test that takes `generated_case` runs once for each that is as hidden as itself.

    Example:
        def test_cases(student, generated_case):
            check_case(student, generated_case)
    """

    # The input
    call: str = ""
    steps: list[Step] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    seed: int = 0
    # The result
    returns: str = ""
    any_order: bool = False  # of the items in the list that it returns
    raises: str = ""
    after: dict[str, str] = field(default_factory=dict)
    prints: list[str] = field(default_factory=list)  # split at each line that is typed
    writes: dict[str, str] = field(default_factory=dict)
    status: int = 0
    draws: str = ""  # the picture, in a few words. "" is not checked
    picture: str = field(default="", repr=False)  # as JSON
    # For people
    why: str = ""
    visible: bool = False
    struck: bool = False
    stamp: str = ""  # `checksum` when it was generated, so that an edit shows. An example has none

    @property
    def subject(self) -> str:
        """Return the name of the function or class that the case tests, or PROGRAM."""
        if self.steps:
            return self.steps[0].do.partition("(")[0].rpartition("=")[2].strip()
        return self.call.partition("(")[0].strip() or PROGRAM

    @property
    def input_text(self) -> str:
        """Return all of the input as one text, by which cases are compared and sorted."""
        steps = [step.do for step in self.steps]
        return repr([self.call, steps, self.args, self.typed, self.files, self.seed])

    @property
    def name(self) -> str:
        """Return a name for the input that stays the same when other cases come and go."""
        return f"{NAME_PREFIX}{zlib.crc32(self.input_text.encode()):08x}"

    @property
    def checksum(self) -> str:
        """Return a short text that changes with all that a person may edit."""
        editable = f"{self.input_text} {self.why} {self.visible} {self.struck}"
        return f"{zlib.crc32(editable.encode()):08x}"

    @property
    def title(self) -> str:
        """Return the input on one line."""
        parts = [self.call, "; ".join(step.do for step in self.steps)]
        if self.args:
            parts.append(f"arguments {shlex.join(self.args)}")
        if self.typed:
            parts.append(f"typing {', '.join(map(repr, self.typed))}")
        if self.files:
            parts.append(f"with {', '.join(self.files)}")
        return ", ".join(part for part in parts if part) or "a run with no input"


@dataclass(frozen=True)
class Rules:
    """Which inputs are fair for one function: a stated condition, or answers to questions."""

    requires: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)


@dataclass(frozen=True)
class Generated:
    """The whole file."""

    version: int = VERSION
    random_calls: list[str] = field(default_factory=list)  # in a handout, which has no reference
    rules: dict[str, Rules] = field(default_factory=dict)
    case: list[GeneratedCase] = field(default_factory=list)

    @property
    def graded(self) -> list[GeneratedCase]:
        """Return the cases that are not struck out."""
        return [case for case in self.case if not case.struck]


def read_generated(folder: Path) -> Generated:
    """Return a folder's generated.toml, which is empty if there is none."""
    path = folder / FILE
    if not path.exists():
        return Generated()
    table = read_toml(path)
    take_version(table, VERSION, path)
    generated = fill(Generated, table, path)
    for number, case in enumerate(generated.case, 1):
        try:
            _check_readable(case)
        except Exception as error:  # a value is evaluated, so a typing mistake can raise anything
            problem = f"{type(error).__name__}: {error}"
            raise KitError(f"{path}: case {number} can't be read. {problem}") from None
    if any(case.draws for case in generated.case):
        pictures = _read_pictures(folder / PICTURES_FILE)
        cases = [replace(case, picture=pictures.get(case.name, "")) for case in generated.case]
        return replace(generated, case=cases)
    return generated


def _read_pictures(path: Path) -> dict[str, str]:
    """Return each case's picture by its name. `racko-kit record` makes up for any that is lost."""
    try:
        stored = json.loads(read_text(path)) if path.exists() else {}
    except ValueError:
        return {}
    if stored.get("version", VERSION) != VERSION:
        raise KitError(f"{path} is from a newer racko-kit. Upgrade, or delete it and run `record`.")
    pictures = stored.get("pictures", {})
    return {name: json.dumps(each, separators=(",", ":")) for name, each in pictures.items()}


def _check_readable(case: GeneratedCase) -> None:
    if case.call:
        parse_call(case.call)
    for step in case.steps:
        ast.parse(step.do)
    for text in [case.returns, *case.after.values(), *(step.returns for step in case.steps)]:
        if text:
            value_of(text)


def value_of(text: str) -> Any:
    """Return the value that a text stands for. The file is the course's own, as its tests are."""
    return eval(text, dict(VALUE_NAMES))


def in_fixed_order(value: Any) -> Any:
    """Return a list or tuple with its items sorted, whatever their types. Other values stay."""
    if type(value) in (list, tuple):
        return type(value)(sorted(value, key=lambda item: (len(repr(item)), repr(item))))
    return value


def drawings(printed: str) -> list[str]:
    """Return each run of lines with no letter or digit. There, spaces and line breaks count."""
    return DRAWING.findall("".join(f"{line.rstrip()}\n" for line in printed.splitlines()))


def parse_call(text: str) -> ParsedCall:
    """Return the name and arguments of a call such as "area(2, unit='m')"."""
    name, bracket, arguments = text.strip().partition("(")
    args, keywords = eval(f"pack{bracket}{arguments}", {**VALUE_NAMES, "pack": _pack})
    return ParsedCall(name.strip(), args, keywords)


def _pack(*args: Any, **keywords: Any) -> tuple[list[Any], dict[str, Any]]:
    return list(args), keywords
