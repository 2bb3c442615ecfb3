"""Turn the examples in a solution's docstrings into doctest text files."""

import ast
import copy
import re
from collections.abc import Iterator

from autograder.authoring.mentions import DOCTEST_EXAMPLE
from autograder.course.source_index import Definition, bound_name
from autograder.course.text import parse
from autograder.course.usage import Files
from autograder.sandbox.inside.stack import module_name

TITLE = "The examples of "  # how each such file starts


def doctest_files(file: str, source: str) -> Files:
    """Return a file for each docstring with examples, so that each is a test of its own."""
    tree = parse(source, file)
    module = module_name(file)
    files = {}
    for name, node in documented(tree, module):
        text = ast.get_docstring(node) or ""
        examples = DOCTEST_EXAMPLE.findall(text)
        if ">>>" in text and examples:
            used = set(re.findall(r"(?<![\w.])\w+", " ".join(examples)))
            imports = "".join(f">>> {line}\n" for line in _imports(tree, module, used))
            title = name.removeprefix(module + ".")
            files[doctest_name(name)] = f"{TITLE}{title}\n\n{imports}\n{text}\n".encode()
    return files


def doctest_name(dotted_name: str) -> str:
    """Return the name of the file for the examples of a module, function, class or method."""
    return f"examples/{dotted_name}.txt"


def documented(
    node: ast.Module | Definition, name: str
) -> Iterator[tuple[str, ast.Module | Definition]]:
    """Yield a module and its public functions, classes and methods that have docstrings."""
    if ast.get_docstring(node):
        yield name, node
    if isinstance(node, ast.Module | ast.ClassDef):
        for child in node.body:
            # Students needn't have the solution's private helpers.
            if isinstance(child, Definition) and not re.fullmatch(r"_\w*(?<!__)", child.name):
                yield from documented(child, f"{name}.{child.name}")


def _imports(solution: ast.Module, module: str, used: set[str]) -> Iterator[str]:
    """Yield import statements for the names that some examples use.

    Examples see their module's globals, but a student needn't import what the solution does.
    """
    own: set[str] = set()
    for node in solution.body:
        if isinstance(node, ast.ImportFrom) and node.level:
            own.update(map(bound_name, node.names))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            wanted = copy.copy(node)
            wanted.names = [alias for alias in node.names if bound_name(alias) in used | {"*"}]
            if wanted.names:
                yield ast.unparse(wanted)
        elif isinstance(node, Definition):
            own.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            own |= {target.id for target in targets if isinstance(target, ast.Name)}
    if own & used:
        yield f"from {module} import {', '.join(sorted(own & used))}"
