"""Read from typeshed's stubs which Pythons have each name of the standard library.

The stubs are read as lines of text, which is many times quicker than parsing them.
"""

import importlib.util
import operator
import re
from functools import cache, reduce
from pathlib import Path

PYTHONS = range(10, 16)  # 3.10 to 3.15
PLATFORMS = ("linux", "win32", "darwin")
# A set of Pythons is a number, with one bit for each of these.
BITS = {
    (minor, platform): 1 << (len(PYTHONS) * row + column)
    for row, platform in enumerate(PLATFORMS)
    for column, minor in enumerate(PYTHONS)
}
EVERYWHERE = sum(BITS.values())
STATEMENT = re.compile(
    r"^( *)(?:(if|elif|else)\b ?(.*):|class (\w+)(.*)|from ([\w.]+) import (.*)"
    r"|(?:async )?def (\w+)|(\w+) ?[:=])",
    re.MULTILINE,
)


@cache
def folder() -> Path | None:
    """Where the stubs are, if typeshed-client is installed."""
    spec = importlib.util.find_spec("typeshed_client")
    return Path(spec.origin).with_name("typeshed") if spec and spec.origin else None


def public_modules() -> list[str]:
    root = folder()
    paths = [path.relative_to(root) for path in root.rglob("*.pyi")] if root else []
    names = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]
    return sorted(name for name in names if "._" not in f".{name}")


def uneven_names(module: str) -> dict[str, int]:
    """The public names that some Pythons lack. "" is the module, and "map.strict=" a keyword."""
    names = _names(module)
    return {
        name: pythons
        for name, pythons in names.items()
        if "._" not in f".{name}"
        and pythons != (names.get(name.rpartition(".")[0]) if name else EVERYWHERE)
    }


@cache
def _names(module: str) -> dict[str, int]:
    root = folder()
    base = root.joinpath(*module.split(".")) if root else None
    paths = [base / "__init__.pyi", base.with_suffix(".pyi")] if base else []
    path = next((path for path in paths if path.is_file()), None)
    if path is None or module.partition(".")[0] not in _lifetimes():
        return {}
    text = re.sub(r'(?s:""".*?""")| *# .*', "", path.read_text(encoding="utf-8"))
    text = re.sub(r" import \(([^)]*)\)", lambda m: " import " + " ".join(m[1].split()), text)
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    lifetime = _lifetime(module)
    names = _scan(text, package, lifetime)
    # A module for one platform is written as a stub with nothing in it for the others.
    somewhere = reduce(operator.or_, names.values(), 0) or lifetime
    platforms = {platform for (_, platform), bit in BITS.items() if bit & somewhere}
    names[""] = lifetime & sum(bit for (_, platform), bit in BITS.items() if platform in platforms)
    return names


def _scan(text: str, package: str, lifetime: int) -> dict[str, int]:
    names: dict[str, int] = {}
    blocks = [(-1, lifetime, "")]  # the indent, Pythons and class of each open block
    untaken: dict[int, int] = {}  # by indent, the Pythons left for an `elif` or `else`
    bases: dict[str, list[str]] = {}
    borrowed: dict[str, int] = {}  # where a name is imported, so that its members are unknown
    versions: dict[str, list[tuple[int, int]]] = {}  # each def's Pythons, and place in the text
    for match in STATEMENT.finditer(text):
        spaces, branch, test, cls, parents, source, imported, function, variable = match.groups("")
        indent = len(spaces)
        while blocks[-1][0] >= indent:
            blocks.pop()
        _, pythons, owner = blocks[-1]
        if not pythons:
            continue
        if branch:
            left = pythons if branch == "if" else untaken.get(indent, 0)
            chosen = left & _where_true(test)
            untaken[indent] = left & ~chosen
            blocks.append((indent, chosen, owner))
            continue
        if imported == "*":
            other = _names(package + source if source.startswith(".") else source)
            found = {name: where & pythons for name, where in other.items() if name}
        elif imported:  # only `as` offers the name to others
            found = dict.fromkeys(re.findall(r" as (\w+)", imported), pythons)
            borrowed |= found
        else:
            found = {owner + (cls or function or variable): pythons}
        for name, where in found.items():
            names[name] = names.get(name, 0) | where
        if function:
            called = owner[:-1] if function in ("__init__", "__new__") else owner + function
            versions.setdefault(called, []).append((pythons, match.end()))
        if cls:
            bases.setdefault(owner + cls, []).extend(re.findall(r"\w+", parents))
        blocks.append((indent, pythons if cls else 0, f"{owner}{cls}."))
    names |= _inherited(names, bases, borrowed)
    for called, defs in versions.items():
        if called in names and len({pythons for pythons, _ in defs}) > 1:
            refusing = _refused_keywords(text, defs)
            names |= {f"{called}.{key}=": names[called] & ~lack for key, lack in refusing.items()}
    return names


def _refused_keywords(text: str, defs: list[tuple[int, int]]) -> dict[str, int]:
    """For each keyword that some `def` of one function takes, the Pythons in which none does."""
    taking: dict[str, int] = {}
    for pythons, start in defs:
        parameters = text[start : start + 5000].partition(") ->")[0]
        for key in re.findall(r"[(,]\s*(\*\*|[a-z]\w*(?=:| ?=))", parameters.split(" /")[-1]):
            taking[key] = taking.get(key, 0) | pythons
    strict = reduce(operator.or_, (pythons for pythons, _ in defs)) & ~taking.pop("**", 0)
    return {key: strict & ~pythons for key, pythons in taking.items()}


def _inherited(
    names: dict[str, int], bases: dict[str, list[str]], borrowed: dict[str, int]
) -> dict[str, int]:
    """Each class's members, with those of its bases in the same module."""
    members: dict[str, dict[str, int]] = {cls: {} for cls in bases}
    for name, pythons in names.items():
        cls, _, member = name.rpartition(".")
        members.get(cls, {})[member] = pythons
    for cls, parents in bases.items():
        for parent in parents:
            for member, pythons in list(members.get(parent, {}).items()):
                members[cls][member] = members[cls].get(member, 0) | pythons & names[cls]
    return {
        f"{cls}.{name}": where | borrowed.get(cls, 0)
        for cls in members
        for name, where in members[cls].items()
    }


@cache
def _where_true(test: str) -> int:
    def holds(comparison: str, minor: int, platform: str) -> bool:
        if found := re.search(r"version_info (>=|<) \(3, (\d+)", comparison):
            return (minor >= int(found[2])) == (found[1] == ">=")
        if found := re.search(r'platform (==|!=) "(\w+)"', comparison):
            return (platform == found[2]) == (found[1] == "==")
        return True

    choices = [choice.split(" and ") for choice in test.split(" or ")]
    return sum(
        bit
        for python, bit in BITS.items()
        if any(all(holds(part, *python) for part in choice) for choice in choices)
    )


def _lifetime(module: str) -> int:
    while module not in _lifetimes():
        module = module.rpartition(".")[0]
    first, last = _lifetimes()[module]
    return sum(bit for (minor, _), bit in BITS.items() if first <= minor <= last)


@cache
def _lifetimes() -> dict[str, tuple[int, int]]:
    root = folder()
    text = (root / "VERSIONS").read_text(encoding="utf-8") if root else ""
    rows = re.findall(r"^([\w.]+): 3\.(\d+)-(?:3\.(\d+))?", text, re.MULTILINE)
    return {module: (int(first), int(last or 99)) for module, first, last in rows}
