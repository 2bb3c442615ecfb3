"""Write a source notebook's tests as one ordinary pytest file."""

import ast

from autograder.authoring.source_notebooks.names import Resolver, Rewritten
from autograder.authoring.source_notebooks.pieces import Piece, identifier

DECORATORS = "from gradescope_utils.autograder_utils.decorators import visibility, weight"
AS_SHOWN = '''\
def as_shown(value):
    """Return a value as a notebook shows it, on one line, and alike for any version of NumPy."""
    if type(value).__module__ == "numpy" and value.shape == ():
        value = value.item()
    return " ".join(repr(value).split())'''
NEEDS = """\
if {!r} not in globals():
    raise AssertionError("This test goes on from one above it. Make that one pass first.")"""


def pytest_file(module: str, pieces: list[Piece]) -> str:
    """Return the file's text, or "" if there are no tests."""
    resolver = Resolver(module, pieces)
    carried = {name for each in resolver.tests for name in each.borrowed}
    functions: dict[str, str] = {}
    for each in resolver.tests:
        name = identifier(f"test_{each.test.name}")
        while name in functions:
            name += "_more"
        functions[name] = _function(name, each, carried)
    if not functions:
        return ""
    imports = [*dict.fromkeys(resolver.imports), DECORATORS, "", f"import {module}"]
    helpers = [AS_SHOWN] if any("as_shown(" in text for text in functions.values()) else []
    return "\n\n\n".join(["\n".join(imports), *helpers, *functions.values()]) + "\n"


def _function(name: str, rewritten: Rewritten, carried: set[str]) -> str:
    """Return one test. `carried` are the names that any test leaves for a later one."""
    test, body, own_names, borrowed = rewritten
    title = ast.get_docstring(ast.Module(body, []))
    has_capsys = "capsys.readouterr()" in test.code
    [function] = ast.parse(f"def {name}({'capsys' if has_capsys else ''}): pass").body
    assert isinstance(function, ast.FunctionDef)
    function.body = [ast.Expr(ast.Constant(title or test.name))]
    if own_names & carried:
        function.body.append(ast.Global(sorted(own_names & carried)))
    for each in sorted(borrowed):
        function.body += ast.parse(NEEDS.format(each)).body
    function.body += body if title is None else body[1:]
    decorators = [f"@weight({test.points:.10g})"]
    if test.is_hidden:
        decorators.append('@visibility("after_published")')
    return "\n".join([*decorators, ast.unparse(function)])
