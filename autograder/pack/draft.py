"""Sort an instructor's solution, tests and template into the files of a new assignment."""

import ast
import importlib.metadata
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.markers import Definition, derive_template
from autograder.course.text import decode, parse, read_text
from autograder.errors import KitError
from autograder.live.room import PRIVATE
from autograder.pack.doctests import doctest_files
from autograder.pack.gather import Paths, gather, is_test, modules_among, modules_imported
from autograder.pack.privacy import Files
from autograder.pack.stubs import is_script, names_in, stubbed

CARRIED = {"autograder", "gradescope_utils", "pytest", "_pytest", "pytest_timeout"}


@dataclass
class Draft:
    """What the assignment's three folders will hold, and the settings that follow from that."""

    reference: Files = field(default_factory=dict)
    template: Files = field(default_factory=dict)
    package: Files = field(default_factory=dict)
    files: list[str] = field(default_factory=list)  # to hand in
    provided: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    run_only: bool = False
    stubs: list[str] = field(default_factory=list)  # the templates that the kit made up


def make_draft(solution: list[Path], tests: list[Path], template: list[Path]) -> Draft:
    solved, testing, given = gather(solution, tests, template)
    draft = Draft(reference=_read(solved), template=_read(given))
    same = {name for name in solved if draft.template.get(name) == draft.reference[name]}
    draft.files = [name for name in solved if name.endswith(".py") and name not in same]
    for name in [n for n in draft.files if "/" in n and not draft.reference[n].strip()]:
        draft.files.remove(name)  # such as a package's __init__.py
        draft.template[name] = b""
    # The program comes first: the first file named, or in a folder one that no other imports.
    helpers = {f"{m}.py" for name in draft.files for m in modules_imported(read_text(solved[name]))}
    draft.files.sort(key=lambda n: ("/" in n, n in helpers and solved[n] not in solution))
    if not draft.files:
        reason = "is the same as the template" if same else "has no Python file"
        raise KitError(f"The solution {reason}. Give --solution the finished .py file.")
    if "/" in draft.files[0]:
        raise KitError("The solution needs a main file outside any package, such as main.py.")
    if not re.fullmatch(r"[\w-]+\.py", draft.files[0]):
        raise KitError(f"Rename {solved[draft.files[0]]} to something like game.py.")
    code = {name: parse(read_text(solved[name]), solved[name]) for name in draft.files}
    _add_other_work(draft, [n for n, path in solved.items() if path in solution and n not in same])
    draft.package = _read({n: p for n, p in testing.items() if p.name not in draft.files})
    _list_tests(draft, code, testing if tests else None)
    draft.private = [name for name in draft.package if _is_answer(draft, name, code)]
    _add_templates(draft, code, solved)
    _add_provided(draft)
    draft.run_only = is_script(code[draft.files[0]])
    draft.packages = _third_party(draft)
    return draft


def _read(paths: Paths) -> Files:
    return {name: path.read_bytes() for name, path in paths.items()}


def _list_tests(draft: Draft, code: dict[str, ast.Module], testing: Paths | None) -> None:
    if testing is None:
        for name, tree in code.items():
            examples = doctest_files(tree, name.removesuffix(".py").replace("/", "."))
            draft.package |= {file: text.encode() for file, text in examples.items()}
        draft.tests = list(draft.package)
        if not draft.tests:
            raise KitError("The solution has no doctests (>>>). Name your tests with --tests FILE.")
        return
    if "settings.toml" in draft.package:
        raise KitError(f"Rename {testing['settings.toml']}: the kit needs that name for itself.")
    draft.tests = [name for name in draft.package if is_test(name, testing[name])]
    if not draft.tests:
        raise KitError(
            "--tests names no file with a TestCase, a test_ function or a doctest (>>>)."
        )
    for name in draft.package:
        if name.endswith(".py"):
            parse(decode(draft.package[name]), testing[name])


def _add_other_work(draft: Draft, named: list[str]) -> None:
    """Students get the data that the solution reads. Any other file that was named is an answer."""
    code = "\n".join(decode(draft.reference[name]) for name in draft.files)
    for name, data in draft.reference.items():
        if name in draft.files:
            continue
        if name not in draft.template and (_names(code, name) or _names(code, name.split("/")[0])):
            draft.template[name] = data
        elif name in named and data.strip():
            draft.files.append(name)
            draft.template |= {} if name in (*draft.template, "README.md") else {name: b""}


def _names(source: str, file: str) -> bool:
    return bool(re.search(f"""["'/]{re.escape(file)}["'/]""", source))


def _is_answer(draft: Draft, name: str, code: dict[str, ast.Module]) -> bool:
    """Whether a file among the tests is a solution too, such as one that they compare with."""
    if name in draft.tests or not draft.package[name].strip():
        return False
    if draft.package[name] in (draft.reference[file] for file in draft.files):
        return True
    own = {n.name for tree in code.values() for n in tree.body if isinstance(n, Definition)}
    # In a notebook, a line of code starts after a quote or a written \n.
    heading = r'(?m)(?:^|"|\\n)(?:async +def|def|class) +(\w+)'
    defined = re.findall(heading, decode(draft.package[name]))
    return bool(own.intersection(defined) - {"main"} or re.search("solution|soln", name.lower()))


def _add_templates(draft: Draft, code: dict[str, ast.Module], solved: Paths) -> None:
    users = [
        data for name, data in draft.package.items() if name.endswith(".py") or name in draft.tests
    ]
    needed = {name for data in users for name in _asked_for(decode(data))}
    for name in code:
        derived = derive_template(solved[name])
        if name in draft.template:
            parse(decode(draft.template[name]), f"the template {name}")
            if derived not in (None, decode(draft.template[name])):
                raise KitError(
                    f"{solved[name]} has markers, which make its template. Leave that out."
                )
        elif derived is None:
            draft.stubs.append(name)
        else:
            draft.template[name] = derived.encode()
    while True:  # one file's stub may import from another's
        stubs = {name: stubbed(code[name], needed) for name in draft.stubs}
        shown = [
            *stubs.values(),
            *(decode(d) for n, d in draft.template.items() if n[-3:] == ".py"),
        ]
        more = {name for text in shown for name in _asked_for(text, only_imports=True)} - needed
        if not more:
            break
        needed |= more
    draft.template |= {name: text.encode() for name, text in stubs.items()}


def _asked_for(source: str, only_imports: bool = False) -> set[str]:
    """The names that some code may look up in a module that it imports."""
    examples = re.findall(r"(?m)^\s*(?:>>>|\.\.\.) (.*)", source)
    try:
        tree = parse(source, "")
    except KitError:  # a doctest file
        return set(re.findall(r"\w+", " ".join(examples)))
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module not in sys.stdlib_module_names:
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Attribute) and not only_imports:
            names.add(node.attr)
        elif isinstance(node, ast.Call) and re.search("patch|attr", ast.unparse(node.func)):
            names |= set(re.findall(r"\w+", " ".join(map(ast.unparse, node.args[:2]))))
    return names | names_in(tree) if "*" in names and not only_imports else names


def _add_provided(draft: Draft) -> None:
    """Students get what the solution or the template uses of the tests' files."""
    users = [draft.reference[name] for name in draft.files if name.endswith(".py")]
    users += [data for name, data in draft.template.items() if name.endswith(".py")]
    for source in map(decode, users):  # grows, since a helper may have helpers
        imported = modules_imported(source)
        for name, data in draft.package.items():
            is_code = name.endswith(".py")
            used = (
                name.partition("/")[0].removesuffix(".py") in imported
                if is_code
                else _names(source, name)
            )
            is_private = name in draft.private or PRIVATE.search(name)
            if used and name not in draft.template and not is_private:
                draft.template[name] = data
                users += [data] if is_code else []
    draft.provided = [name for name in draft.template if name not in (*draft.files, "README.md")]
    draft.reference = {name: draft.reference[name] for name in draft.files}


def _third_party(draft: Draft) -> list[str]:
    """The installed packages that the solution or the tests import, less those in every zip."""
    files = [*draft.reference.items(), *draft.template.items(), *draft.package.items()]
    sources = [decode(data) for name, data in files if name.endswith(".py")]
    imported = {name for source in sources for name in modules_imported(source)}
    own = modules_among(draft.template | draft.package) | CARRIED
    others = imported - sys.stdlib_module_names - own
    installed = importlib.metadata.packages_distributions() if others else {}
    return sorted({installed[name][0] for name in others if name in installed})
