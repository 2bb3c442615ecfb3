"""Sort an instructor's solution, tests and template into the files of a new assignment."""

import ast
import importlib.metadata
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.doctests import doctest_files
from autograder.authoring.gather import (
    Paths,
    content,
    gather,
    is_test,
    modules_among,
    modules_imported,
)
from autograder.authoring.template_stubs import is_script, names_in, stubbed
from autograder.course.data_files import PRIVATE
from autograder.course.markers import Definition, derive_template
from autograder.course.text import decode, parse
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.submission.selection import imported

CARRIED = {"autograder", "gradescope_utils", "pytest", "_pytest", "pytest_timeout"}
NO_PROGRAM = b'"""Try out your code here. This file isn\'t graded."""\n'


@dataclass
class Draft:
    """What the assignment's three folders will hold, and the settings that follow from that."""

    reference: Files = field(default_factory=dict)
    template: Files = field(default_factory=dict)
    package: Files = field(default_factory=dict)
    program: str = "main.py"  # the course provides it if all the work is in packages
    files: list[str] = field(default_factory=list)  # to hand in
    handout: list[str] = field(default_factory=list)
    provided: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    run_only: bool = False
    stubs: list[str] = field(default_factory=list)  # the templates that the kit made up
    renamed: dict[Path, str] = field(default_factory=dict)


def make_draft(
    solution: list[Path], tests: list[Path], template: list[Path], open_tests: bool = False
) -> Draft:
    solved, testing, given = gather(solution, tests, template, open_tests)
    draft = Draft(reference=_read(solved), template=_read(given))
    draft.renamed = {
        path: name
        for name, path in [*solved.items(), *given.items()]
        if name.endswith(".py") and path.name != name.rpartition("/")[2]
    }
    same = {name for name in solved if draft.template.get(name) == draft.reference[name]}
    code = {
        name: parse(decode(draft.reference[name]), solved[name])
        for name in solved
        if name.endswith(".py") and name not in same
    }
    if not code:
        reason = "is the same as the template" if same else "has no Python file"
        raise KitError(f"The solution {reason}. Give --solution the finished .py file.")
    _list_files(draft, code, [name for name, path in solved.items() if path in solution])
    if not re.fullmatch(r"[\w-]+\.py", draft.program):
        raise KitError(f"Rename {solved[draft.program]} to something like game.py.")
    code = {name: code[name] for name in draft.files}
    _add_other_work(draft, [n for n, path in solved.items() if path in solution and n not in same])
    draft.package = _read({n: p for n, p in testing.items() if p.name not in draft.files})
    draft.tests = [name for name in draft.package if is_test(name, testing[name])]
    draft.private = [name for name in draft.package if _is_answer(draft, name, code)]
    _add_doctests(draft, _with_examples(draft, testing) if testing else code)
    if not draft.tests:
        raise KitError(
            "--tests names no file with a TestCase, a test_ function or a doctest (>>>)."
            if tests
            else "The solution has no doctests (>>>). Name your tests with --tests FILE."
        )
    _add_templates(draft, code, solved)
    _add_provided(draft)
    for name, files in {"settings.toml": draft.package, "check.py": draft.template}.items():
        if name in files:
            raise KitError(f"Rename your {name}: the kit needs that name for itself.")
    draft.run_only = draft.program in code and is_script(code[draft.program])
    draft.packages = _third_party(draft)
    return draft


def _read(paths: Paths) -> Files:
    return {name: content(name, path) for name, path in paths.items()}


def _list_files(draft: Draft, code: dict[str, ast.Module], named: list[str]) -> None:
    """The program comes first: the first file named, or in a folder one that no other imports."""
    for name, tree in code.items():
        has_work = any(isinstance(node, Definition) for node in ast.walk(tree))
        if has_work or not name.endswith("/__init__.py"):
            draft.files.append(name)
        else:
            draft.template.setdefault(name, draft.reference[name])
    helpers = {f"{m}.py" for n in draft.files for m in modules_imported(decode(draft.reference[n]))}
    draft.files.sort(key=lambda name: ("/" in name, name in helpers and name not in named))
    if draft.files and "/" not in draft.files[0]:
        draft.program = draft.files[0]
    else:
        draft.template.setdefault(draft.program, NO_PROGRAM)


def _with_examples(draft: Draft, testing: Paths) -> dict[str, ast.Module]:
    """The Python files among the tests that are no test, helper or answer, and so are doctests."""
    texts = {name: decode(data) for name, data in draft.package.items() if name.endswith(".py")}
    trees = {name: parse(text, testing[name]) for name, text in texts.items()}
    users = [*texts.values(), *(decode(draft.reference[name]) for name in draft.files)]
    helpers = {word for text in users for word in imported(text)}
    return {
        name: tree
        for name, tree in trees.items()
        if name not in (*draft.tests, *draft.private) and testing[name].stem not in helpers
    }


def _add_doctests(draft: Draft, code: dict[str, ast.Module]) -> None:
    for name, tree in code.items():
        module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        examples = doctest_files(tree, module)
        draft.package |= {file: text.encode() for file, text in examples.items()}
        draft.tests += examples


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
    return bool(
        own.intersection(defined) - {"main"} or re.search("(?<!re)solution|soln", name.lower())
    )


def _add_templates(draft: Draft, code: dict[str, ast.Module], solved: Paths) -> None:
    users = [
        data for name, data in draft.package.items() if name.endswith(".py") or name in draft.tests
    ]
    needed = {name for data in users for name in _asked_for(decode(data))}
    for name in code:
        derived = derive_template(solved[name], decode(draft.reference[name]))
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
        modules = modules_imported(source)
        for name, data in draft.package.items():
            is_code = name.endswith(".py")
            used = (
                name.partition("/")[0].removesuffix(".py") in modules
                if is_code
                else _names(source, name)
            )
            is_private = name in draft.private or PRIVATE.search(name)
            if used and name not in draft.template and not is_private:
                draft.template[name] = data
                users += [data] if is_code else []
    rest = [name for name in draft.template if name not in (*draft.files, "README.md")]
    draft.handout = [name for name in rest if name.endswith(".ipynb")]  # students may work in it
    draft.provided = [name for name in rest if name not in draft.handout]
    solved = draft.template | draft.reference
    draft.reference = {name: solved[name] for name in (draft.program, *draft.files)}


def _third_party(draft: Draft) -> list[str]:
    """The installed packages that the solution or the tests import, less those in every zip."""
    files = [*draft.reference.items(), *draft.template.items(), *draft.package.items()]
    sources = [decode(data) for name, data in files if name[-3:] == ".py" or name in draft.tests]
    used = {name for source in sources for name in modules_imported(source)}
    own = modules_among(draft.template | draft.package) | CARRIED
    others = used - sys.stdlib_module_names - own
    installed = importlib.metadata.packages_distributions() if others else {}
    return sorted({installed[name][0] for name in others if name in installed})
