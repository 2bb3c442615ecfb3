"""Find how a program draws random numbers. Only the same calls give the same numbers."""

import ast
from functools import lru_cache

from autograder.course.source_index import index_of, line_of

# These take the same numbers from a seed, so one may stand for another.
ALIKE = {"random.randint", "random.randrange", "random.choice"}


@lru_cache(maxsize=4)  # asked for at each failure
def random_calls(tree: ast.Module) -> list[str]:
    """Return the functions of `random` that a file calls, in the order of their lines."""
    index = index_of(tree)
    imported = {each.name: each.dotted_name for each in index.imports}
    names = []
    calls = [node for node in index.nodes if isinstance(node, ast.Call)]
    for call in sorted(calls, key=line_of):
        first, dot, rest = ast.unparse(call.func).partition(".")
        module, _, name = f"{imported.get(first)}{dot}{rest}".partition(".")
        if module == "random" and name.isidentifier() and name != "seed":
            names.append(f"random.{name}")
    return list(dict.fromkeys(names))


def other_calls(theirs: list[str], expected: list[str]) -> list[str]:
    """Return those of a program's calls that can't give the numbers that the expected ones do."""
    if not expected:
        return []
    allowed = set(expected)
    if allowed & ALIKE:
        allowed |= ALIKE
    return [name for name in theirs if name not in allowed]
