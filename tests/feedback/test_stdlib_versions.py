"""Which Pythons have a name, as read from typeshed's stubs."""

import importlib
import warnings

import pytest

from autograder.feedback.stdlib_versions import KNOWN_PYTHONS, RUNNING, Python, find_gap, table_of


@pytest.mark.parametrize(
    ("name", "python", "lacking", "kind"),
    [
        ("tomllib.loads", Python(10), "tomllib", "older"),
        ("asyncio.taskgroups", Python(10), "asyncio.taskgroups", "older"),  # a submodule
        ("asyncio.TaskGroup", Python(10), "asyncio.TaskGroup", "older"),  # through import *
        ("json.JSONDecodeError.add_note", Python(10), "json.JSONDecodeError.add_note", "older"),
        ("builtins.map.strict=", Python(13), "map.strict=", "older"),
        ("cgi", Python(13), "cgi", "newer"),
        ("msvcrt.getch", Python(12), "msvcrt", "platform"),
        ("os.fork", Python(12, "win32"), "os.fork", "platform"),
    ],
)
def test_a_name_that_is_lacking(name, python, lacking, kind):
    gap = find_gap(name, python)
    assert (gap.name, gap.kind) == (lacking, kind)


@pytest.mark.parametrize(
    "name",
    [
        "builtins.range.is_integer",  # on no Python, though range is a Sequence[int]
        "builtins.zip.strict=",
        "collections.UserDict.get",  # inherited, until a later stub spells it out
        "enum.IntEnum.name",
        "numpy.array",
        "os.path.join",
    ],
)
def test_a_name_that_every_python_has_or_none_does(name):
    assert [python for python in KNOWN_PYTHONS if find_gap(name, python)] == []


def exists(module, member):
    found = importlib.import_module(module)
    for part in member.split("."):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if not hasattr(found, part):
                return False
            found = getattr(found, part)
    return True


@pytest.mark.skipif(RUNNING not in KNOWN_PYTHONS, reason="the table doesn't cover this Python")
def test_this_python_really_lacks_what_the_table_says_it_does():
    lacking = [
        (module, member)
        for module in ("builtins", "math", "random", "itertools", "os", "os.path", "sys", "typing")
        for member in table_of(module)
        if find_gap(f"{module}.{member}", RUNNING) and not member.endswith("=")
    ]
    assert len(lacking) > 50
    assert [name for name in lacking if exists(*name)] == []
