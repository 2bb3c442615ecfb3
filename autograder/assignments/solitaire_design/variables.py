"""Find the variables that a function reads while they have no value."""

import ast

from autograder.api import block_nodes, names_bound, names_read

from .design import Design, Function
from .syntax import line_of

# A name in one of these need not be read when its line is first reached.
CONDITIONAL = (ast.If, ast.IfExp, ast.BoolOp, ast.Match, ast.Try, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def unknown_names(design: Design, function: Function) -> list[ast.Name]:
    """Return the first use of each name that nothing gives a value."""
    first_uses: dict[str, ast.Name] = {}
    for name in names_read(function.nodes):
        if name.id in design.global_names or function.has_variable(name.id):
            continue
        # `import *` may have brought any name, but hardly another function's variable.
        if "*" not in design.global_names or name.id in design.local_names:
            first_uses.setdefault(name.id, name)
    return list(first_uses.values())


def unset_names(function: Function) -> list[ast.Name]:
    """Return the first use of each of a function's variables that comes before its value."""
    first_uses: dict[str, ast.Name] = {}
    for name in sorted(
        _set_only_from_themselves(function) + _read_too_early(function), key=line_of
    ):
        first_uses.setdefault(name.id, name)
    return list(first_uses.values())


def _set_only_from_themselves(function: Function) -> list[ast.Name]:
    """Return the variables that get a value only as in `turns += 1` or `turns = turns + 1`."""
    updated = []
    for node in function.nodes:
        match node:
            case ast.AugAssign(ast.Name() as target):
                updated.append(target)
            case ast.Assign([ast.Name() as target], value):
                parts = list(block_nodes([value]))
                if target.id in {name.id for name in names_read(parts)} - names_bound(parts):
                    updated.append(target)
    with_value = names_bound(set(function.nodes).difference(updated))
    with_value.update(function.parameters, function.shared)
    return [target for target in updated if target.id not in with_value]


def _read_too_early(function: Function) -> list[ast.Name]:
    """Return the variables that are surely read above every line that sets them."""
    first_set = dict.fromkeys(function.parameters, 0)
    for node in sorted(function.nodes, key=line_of):
        for variable in names_bound([node]):
            first_set.setdefault(variable, line_of(node))
    holders = [node for node in function.nodes if isinstance(node, CONDITIONAL + COMPREHENSIONS)]
    conditional = set(block_nodes(holders))
    reads = [name for name in names_read(function.nodes) if name not in conditional]
    return [
        name for name in reads if name.id in function.variables and name.lineno < first_set[name.id]
    ]
