"""Work out which name of the standard library an expression means, where there is no doubt."""

import ast
import builtins

from autograder.course.source_index import Function, SourceIndex, names_bound

MAX_DEPTH = 6  # of attributes, calls and variables followed


class NameResolver:
    """Turns `it.batched` into itertools.batched, and `n.bit_count` into builtins.int.bit_count."""

    def __init__(self, index: SourceIndex) -> None:
        self.index = index
        self.variables = names_bound(
            node for node in index.nodes if not isinstance(node, ast.alias)
        )
        self.imports: dict[str, str] = {}
        for name, dotted_name, statement in index.imports:
            if isinstance(statement, ast.Import) and dotted_name.startswith(f"{name}."):
                self.imports[name] = name  # `import os.path` brings in os
            else:
                self.imports[name] = dotted_name

    def dotted_name(self, node: ast.AST, depth: int = 0) -> str:
        """Return what a name, an attribute or a call's keyword means, or "" if that is unknown."""
        if depth > MAX_DEPTH:
            return ""
        match node:
            case ast.Name(name):
                return self._global_name(name)
            case ast.Attribute(value, attribute, ast.Load()):
                owner = self.dotted_name(value, depth + 1) or self._class_of(value, depth + 1)
                return f"{owner}.{attribute}" if owner else ""
            case ast.keyword(keyword):
                call = self.index.parents[node]
                if isinstance(call, ast.Call) and (name := self.dotted_name(call.func, depth + 1)):
                    return f"{name}.{keyword}="
        return ""

    def _global_name(self, name: str) -> str:
        if name in self.variables:
            return ""
        if name in self.imports:
            return self.imports[name]
        if "*" in self.imports and not hasattr(builtins, name):
            return self.imports["*"].removesuffix("*") + name
        return f"builtins.{name}"

    def _class_of(self, value: ast.AST, depth: int) -> str:
        """Return the class of a literal, of a call of a class, or of a variable that holds one."""
        if depth > MAX_DEPTH:
            return ""
        match value:
            case ast.Constant(constant):
                return f"builtins.{type(constant).__name__}"
            case ast.Call(function):
                return self.dotted_name(function, depth + 1)
            case ast.Name():
                return self._class_of_variable(value, depth + 1)
        return ""

    def _class_of_variable(self, variable: ast.Name, depth: int) -> str:
        holders = self.index.ancestors(variable)
        function = next((node for node in holders if isinstance(node, Function)), None)
        match self.index.bindings(variable.id, function) or self.index.bindings(variable.id):
            case [ast.ExceptHandler(type=declared), *_] | [ast.arg(annotation=declared)] if (
                declared
            ):
                return self.dotted_name(declared, depth)
            case [only_binding]:
                statement = self.index.parents[only_binding]
                if isinstance(statement, ast.Assign):
                    return self._class_of(statement.value, depth)
        return ""
