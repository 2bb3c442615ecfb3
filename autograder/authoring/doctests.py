"""Turn the examples in a solution's docstrings into doctest text files."""

import ast
import copy
import re
from collections.abc import Iterator

from autograder.authoring.template_stubs import Import, bound_by
from autograder.course.markers import Definition


def doctest_files(solution: ast.Module, module: str) -> dict[str, str]:
    """One file for each docstring, so that each is a test of its own."""
    files = {}
    for name, text in _docstrings(solution, module):
        if examples := re.findall(r"^\s*(?:>>>|\.\.\.) (.*)", text, re.MULTILINE):
            used = set(re.findall(r"(?<![\w.])\w+", " ".join(examples)))
            imports = "".join(f">>> {line}\n" for line in _imports(solution, module, used))
            title = name.removeprefix(module + ".")
            files[f"examples/{name}.txt"] = f"The examples of {title}\n\n{imports}\n{text}\n"
    return files


def _docstrings(node: ast.Module | Definition, name: str) -> Iterator[tuple[str, str]]:
    if ">>>" in (text := ast.get_docstring(node) or ""):
        yield name, text
    for child in node.body if isinstance(node, ast.Module | ast.ClassDef) else []:
        # Students needn't have the solution's private helpers.
        if isinstance(child, Definition) and not re.fullmatch(r"_\w*(?<!__)", child.name):
            yield from _docstrings(child, f"{name}.{child.name}")


def _imports(solution: ast.Module, module: str, used: set[str]) -> Iterator[str]:
    """Examples see their module's globals, but a student needn't import what the solution does."""
    own: set[str] = set()
    for node in solution.body:
        if isinstance(node, ast.ImportFrom) and node.level:
            own.update(map(bound_by, node.names))
        elif isinstance(node, Import):
            node = copy.copy(node)
            node.names = [alias for alias in node.names if bound_by(alias) in used | {"*"}]
            if node.names:
                yield ast.unparse(node)
        elif isinstance(node, Definition):
            own.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            own |= {target.id for target in targets if isinstance(target, ast.Name)}
    if own & used:
        yield f"from {module} import {', '.join(sorted(own & used))}"
