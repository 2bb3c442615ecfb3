"""Find the tests that time student code. Their clock would measure the way to the case and back.

They are found in the text, since datetime.now can't be replaced, and a mere timestamp is fine.
"""

import ast
from collections.abc import Iterator

HOOK = "__times__"
TIMES = (
    "The test times the student's code, but its clock would also count the way to the student's "
    "process and back. Take the timing out, and limit each call with `seconds` in settings.toml"
)
STOPWATCHES = {"time.perf_counter", "time.process_time", "time.thread_time", "timeit.default_timer"}
CLOCKS = {*STOPWATCHES, "time.time", "time.monotonic"}
DATES = {f"datetime.datetime.{name}" for name in ("now", "utcnow", "today")}
TIMERS = {"timeit.timeit", "timeit.repeat", "timeit.Timer"}


def mark_timing(tree: ast.Module) -> ast.Module:
    """Have each function that times something begin by calling the hook."""
    clocks = _Clocks(tree)
    for function in ast.walk(tree) if clocks.imported else ():
        if not (isinstance(function, ast.FunctionDef) and _has_a_say(function, clocks)):
            continue
        if timing := next(clocks.timings(function), None):
            call = ast.Expr(ast.Call(ast.Name(HOOK, ast.Load()), [], []))
            for node in ast.walk(call):
                ast.copy_location(node, timing)
            function.body.insert(ast.get_docstring(function) is not None, call)
    return tree


class _Clocks:
    def __init__(self, tree: ast.Module) -> None:
        self.imported = dict(_imports(tree))
        self.readings: set[str] = set()  # variables, as written
        self.deadlines: set[str] = set()
        for node in ast.walk(tree) if self.imported else ():
            if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                if self.called(node.value) in CLOCKS | DATES:
                    self.readings |= set(map(ast.unparse, targets))
                elif isinstance(node.value, ast.BinOp) and self.called(node.value.left) in CLOCKS:
                    self.deadlines |= set(map(ast.unparse, targets))

    def called(self, node: ast.AST) -> str:
        """The full name of the function, if this is a call."""
        if not isinstance(node, ast.Call):
            return ""
        first, dot, rest = ast.unparse(node.func).partition(".")
        return (self.imported.get(first, "") + dot + rest).removesuffix("_ns")

    def timings(self, function: ast.FunctionDef) -> Iterator[ast.AST]:
        for node in ast.walk(function):
            if self.called(node) in TIMERS | STOPWATCHES or self.is_duration(node):
                yield node
            elif isinstance(node, ast.Compare) and len(node.ops) == 1:
                sides = [node.left, *node.comparators]
                for now, limit in (sides, sides[::-1]):
                    start = limit.left if isinstance(limit, ast.BinOp) else None
                    is_limit = ast.unparse(limit) in self.deadlines or self._is_reading(start)
                    if is_limit and self.called(now) in CLOCKS:
                        yield node

    def is_duration(self, node: ast.AST) -> bool:
        if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)):
            return False
        return self._is_reading(node.left) and self._is_reading(node.right)

    def _is_reading(self, node: ast.expr | None) -> bool:
        return bool(
            node and (self.called(node) in CLOCKS | DATES or ast.unparse(node) in self.readings)
        )


def _imports(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """Each name that leads to a clock, and what it stands for."""
    modules = ("time", "timeit", "datetime")
    statements: list[ast.AST] = [tree]
    for node in statements:  # which grows. Expressions are most of a file, and hold no import
        if isinstance(node, ast.Import):
            yield from ((a.asname or a.name, a.name) for a in node.names if a.name in modules)
        elif isinstance(node, ast.ImportFrom) and node.module in modules:
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
            if node.names[0].name == "*":
                names = {full.split(".")[1] for full in CLOCKS | DATES | TIMERS}
                yield from ((name, f"{node.module}.{name}") for name in names)
        statements += getattr(node, "body", [])


def _has_a_say(function: ast.FunctionDef, clocks: _Clocks) -> bool:
    """Unlike a tearDown that only prints how long the test took."""
    for node in ast.walk(function):
        if isinstance(node, ast.Assert | ast.Return | ast.Raise):
            return True
        if isinstance(node, ast.Attribute) and node.attr.startswith(("assert", "fail", "append")):
            return True
        is_kept = isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name)
        if is_kept and any(map(clocks.is_duration, ast.walk(node))):
            return True
    return False
