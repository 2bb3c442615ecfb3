"""Record a test's calls of student code, and the values that its assertions compare.

This is for a rerun that explains a failure. No score comes from a run that is recorded.
"""

import ast
import builtins
import io
import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Collection
from functools import partial
from types import SimpleNamespace
from typing import Any

from autograder.sandbox.inside.serialize import Packer

HOOK = "__recorder__"
MOST_STEPS = 9  # the latest calls that are kept
ARGUMENT_ITEMS = 400
ITEMS_AFTER_BULK = 40  # for a call that last time had more, as a loop may make it very often
VALUE_ITEMS = 20_000
# unittest's assertions, by the name of the comparison that each makes.
TWO_SIDED = {
    **{f"assert{kind}Equal": "Eq" for kind in ("", "List", "Tuple", "Dict", "Set", "MultiLine")},
    "assertNotEqual": "NotEq",
    "assertIs": "Is",
    "assertIsNot": "IsNot",
    "assertLess": "Lt",
    "assertLessEqual": "LtE",
    "assertGreater": "Gt",
    "assertGreaterEqual": "GtE",
    "assertIn": "In",
    "assertNotIn": "NotIn",
    "assertAlmostEqual": "About",
    "assertCountEqual": "AnyOrder",
    "assertIsInstance": "Instance",
}
ONE_SIDED = {
    "assertTrue": ("Truth", True),
    "assertFalse": ("Truth", False),
    "assertIsNone": ("Is", None),
    "assertIsNotNone": ("IsNot", None),
}
# Assertions that can be given a function to call, by its place among their arguments.
CALLERS = {"assertRaises": 1, "assertRaisesRegex": 2, "assertWarns": 1, "raises": 1, "warns": 1}
PROGRAM_RUNNERS = ("run", "call", "check_call", "check_output", "communicate")


class Assertion:
    """One comparison in a test's source. `sides` are nodes of its tree."""

    def __init__(self, file: str, node: Any, relation: str, sides: list[Any]) -> None:
        self.file = file
        self.lines = range(node.lineno, node.end_lineno + 1)
        self.relation = relation
        self.sides = sides
        self.values: list[Any] = [getattr(side, "value", None) for side in sides]
        self.says: Any = None  # the test's own message


class Step:
    """One call of student code. `record` is what the judge is told of it."""

    def __init__(self, node: Any, args: tuple[Any, ...], record: dict[str, Any]) -> None:
        self.node = node
        self.args = args
        self.record = record
        self.allowance = ITEMS_AFTER_BULK if getattr(node, "is_bulky", False) else ARGUMENT_ITEMS
        node.is_bulky = False

    def pack(self, value: Any, source: str = "") -> Any:
        """Return plain data as it is now, and anything else as the test wrote it."""
        packer = Packer(self.allowance)
        packed = packer.pack(value)
        if packer.left_out and packer.allowance < self.allowance / 2:
            self.node.is_bulky = True
        return {"opaque": source} if packer.left_out and source else packed

    def left_as_it_is(self, argument: Any) -> bool:
        """Return whether an argument that can change is as the call left it."""
        if not isinstance(argument, list | dict | set):
            return False
        packer = Packer(self.allowance)
        packed = packer.pack(argument)
        return bool(packer.left_out) or packed in self.record.get("after", [packed])


class Recorder:
    """Rewritten tests call `watch`, `note` and `says`, which change nothing that they do."""

    def __init__(self, modules: Collection[str]) -> None:
        self.modules = modules  # the student's
        self.steps: deque[Step] = deque(maxlen=MOST_STEPS)
        self.calls = 0
        self.assertions = 0
        self.tracer: Any = None  # one that is to follow the calls from number `trace_from` on
        self.trace_from = 0
        self._nodes: list[Any] = []  # each call in the tests, and each Assertion
        self._latest: Assertion | None = None
        self._is_in_call = False
        setattr(builtins, HOOK, self)

    def reset(self) -> None:
        """Forget the last test."""
        self.steps.clear()
        self.calls = 0
        self.assertions = 0
        self._latest = None

    def rewrite(self, source: bytes | str, file: str, calls: bool = True) -> Any:
        """Return the tree of a test file, with its assertions and perhaps its calls watched."""
        tree = ast.parse(source, file)
        nodes = list(ast.walk(tree))
        for node in nodes:
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
                vars(node.value)["target"] = ast.unparse(node.targets[0])
        for node in nodes:
            if isinstance(node, ast.Call):
                vars(node)["written"] = [ast.unparse(part) for part in (node.func, *node.args)]
                vars(node)["named"] = {k.arg: ast.unparse(k.value) for k in node.keywords}
        for node in nodes:
            if isinstance(node, ast.Assert):
                self._rewrite_assert(node, file)
            elif isinstance(node, ast.Call):
                self._rewrite_assert_method(node, file)
        for node in nodes:
            if calls and isinstance(node, ast.Call):
                self._rewrite_call(node)
        return ast.fix_missing_locations(tree)

    def watch(self, number: int, function: Any) -> Any:
        """Return `function`, wrapped if it is the student's."""
        if self._is_in_call or not callable(function):
            return function
        if _runs_a_program(function):
            return partial(self._run_program, self._nodes[number], function)
        if not self._is_students(function):
            return function
        return lambda *args, **keywords: self._call(self._nodes[number], function, args, keywords)

    def note(self, number: int, side: int, value: Any) -> Any:
        """Keep one side of a comparison, and return it."""
        assertion = self._nodes[number]
        self._latest = assertion
        assertion.values[side] = value
        assertion.says = None
        if side == 0:
            self.assertions += 1
        return value

    def says(self, message: Any) -> Any:
        """Keep the test's own message for the latest comparison, and return it."""
        if self._latest:
            self._latest.says = message
        return message

    def failed_assertion(self, error: BaseException) -> Assertion | None:
        """Return the comparison that raised `error`, if one did."""
        latest = self._latest
        if not (latest and isinstance(error, AssertionError)):
            return None
        entry = error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename == latest.file and entry.tb_lineno in latest.lines:
                return latest
            entry = entry.tb_next
        return None

    def report(self, error: BaseException | None) -> dict[str, Any]:
        """Return the latest calls, and the comparison that failed."""
        report: dict[str, Any] = {"steps": [step.record for step in self.steps]}
        report["calls"] = self.calls
        assertion = self.failed_assertion(error) if error else None
        if assertion:
            sides = map(self._describe_side, assertion.sides, assertion.values)
            report["comparison"] = {
                "relation": assertion.relation,
                "sides": list(sides),
                "says": "" if assertion.says is None else str(assertion.says)[:1000],
            }
        return report

    def _rewrite_call(self, node: Any) -> None:
        place = CALLERS.get(node.written[0].rpartition(".")[2], len(node.args))
        if place < len(node.args) and not isinstance(node.args[place], ast.Starred):
            inner = SimpleNamespace(written=node.written[place + 1 :], named=node.named)
            node.args[place] = self._hook("watch", self._number(inner), node.args[place])
        node.func = self._hook("watch", self._number(node), node.func)

    def _rewrite_assert(self, node: Any, file: str) -> None:
        def watched(test: Any) -> Any:
            match test:
                case ast.BoolOp(op=ast.And()):
                    test.values = [watched(value) for value in test.values]
                case ast.Compare(left=left, ops=[operator], comparators=[right]):
                    relation = type(operator).__name__
                    test.left, *test.comparators = self._noted(file, node, relation, [left, right])
                case ast.Call(func=ast.Name(id="isinstance"), args=[_, _]):
                    test.args = self._noted(file, node, "Instance", test.args)
                case ast.UnaryOp(op=ast.Not(), operand=operand):
                    sides = [operand, ast.Constant(False)]
                    test.operand = self._noted(file, node, "Truth", sides)[0]
                case _:
                    return self._noted(file, node, "Truth", [test, ast.Constant(True)])[0]
            return test

        node.test = watched(node.test)
        if node.msg:
            node.msg = self._hook("says", node.msg)

    def _rewrite_assert_method(self, node: Any, file: str) -> None:
        name = getattr(node.func, "attr", "")
        if any(isinstance(arg, ast.Starred) for arg in node.args):
            return
        if name in TWO_SIDED and len(node.args) >= 2:
            node.args[:2] = self._noted(file, node, TWO_SIDED[name], node.args[:2])
            message_at = 3 if name == "assertAlmostEqual" else 2
        elif name in ONE_SIDED and node.args:
            relation, constant = ONE_SIDED[name]
            sides = [node.args[0], ast.Constant(constant)]
            node.args[0] = self._noted(file, node, relation, sides)[0]
            message_at = 1
        else:
            return
        if len(node.args) > message_at:
            node.args[message_at] = self._hook("says", node.args[message_at])
        for keyword in node.keywords:
            if keyword.arg == "msg":
                keyword.value = self._hook("says", keyword.value)

    def _noted(self, file: str, node: Any, relation: str, sides: list[Any]) -> list[Any]:
        """Return the sides of a comparison, each wrapped in a call of `note`."""
        for side in sides:
            vars(side)["text"] = ast.unparse(side)
            has_names = any(isinstance(part, ast.Name) for part in ast.walk(side))
            vars(side)["is_literal"] = not has_names
        number = self._number(Assertion(file, node, relation, list(sides)))
        return [self._hook("note", number, index, side) for index, side in enumerate(sides)]

    def _number(self, item: Any) -> int:
        self._nodes.append(item)
        return len(self._nodes) - 1

    def _hook(self, method: str, *args: Any) -> Any:
        """Return the node for a call of one of this recorder's methods."""
        function = ast.Attribute(ast.Name(HOOK, ast.Load()), method, ast.Load())
        nodes = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args]
        return ast.copy_location(ast.Call(function, nodes, []), nodes[-1])

    def _is_students(self, function: Any) -> bool:
        module = getattr(function, "__module__", None)
        return isinstance(module, str) and module in self.modules

    def _call(self, node: Any, function: Any, args: Any, keywords: dict[str, Any]) -> Any:
        callee, *sources = node.written
        if len(sources) != len(args) or any(source.startswith("*") for source in sources):
            sources = [""] * len(args)
        name = getattr(function, "__name__", "")
        is_function = getattr(function, "__qualname__", "") == name
        record: dict[str, Any] = {
            "callee": name if is_function and name.isidentifier() else callee,
            "subject": "__init__" if isinstance(function, type) else name,
            "is_function": is_function and not isinstance(function, type),
            "is_setup": sys._getframe(2).f_code.co_name.lower().startswith("setup"),
            "target": getattr(node, "target", ""),
        }
        step = Step(node, args, record)
        if self.tracer:  # only its report is read
            step.allowance = 0
        record["args"] = list(map(step.pack, args, sources))
        record["keywords"] = {k: step.pack(v, node.named.get(k, "")) for k, v in keywords.items()}
        self.steps.append(step)
        self.calls += 1
        if self.tracer and self.calls == self.trace_from:
            self.tracer.stop()
            self.tracer.start()
        printed_before = len(_screen())
        self._is_in_call = True
        try:
            result = function(*args, **keywords)
        except BaseException as error:
            record["raised"] = type(error).__name__
            raise
        finally:
            self._is_in_call = False
            record["printed"] = _screen()[printed_before:][:5000]
        record["after"] = list(map(step.pack, args, sources))
        record["value"] = step.pack(result)
        return result

    def _run_program(self, node: Any, function: Any, /, *args: Any, **options: Any) -> Any:
        process = getattr(function, "__self__", None)
        first = args[0] if args else options.get("args")
        command: Any = process.args if process else first
        typed = options.get("input", first if process else None)
        words = command.split() if isinstance(command, str) else command
        record = {"command": [os.fsdecode(word) for word in words], "typed": as_text(typed)}
        record |= {"subject": "", "target": ""}
        self.steps.append(Step(node, (), record))
        self.calls += 1
        if function.__name__ in ("run", "check_output") and not options.get("capture_output"):
            options.setdefault("stderr", subprocess.PIPE)  # or a traceback would be lost
        result = function(*args, **options)
        record["printed"] = as_text(result[0] if process else getattr(result, "stdout", result))
        return result

    def _describe_side(self, node: Any, value: Any) -> dict[str, Any]:
        side = {"source": node.text, "is_literal": node.is_literal, "value": pack_value(value)}
        side["type"] = type(value).__name__
        for index, step in reversed(list(enumerate(self.steps))):
            is_result = step.node is node or step.record["target"] == node.text
            given = [place for place, arg in enumerate(step.args) if arg is value]
            printed = step.record.get("printed", "").strip()
            if node.is_literal or step.record["subject"] == "__init__":
                continue
            if given and step.node is not node and step.left_as_it_is(value):
                return {**side, "step": index, "argument": given[0]}
            if is_result and self._still_holds(step, value):
                return {**side, "step": index}
            if printed and isinstance(value, str) and value.strip() == printed:
                return {**side, "step": index, "is_printed": True}
        return side

    def _still_holds(self, step: Step, value: Any) -> bool:
        """Return whether `value` is as the step returned it, so that the step is to blame."""
        packer = Packer(step.allowance)
        is_same = packer.pack(value) == step.record.get("value", ())
        return is_same and (step is self.steps[-1] or not packer.left_out)


class ValuePacker(Packer):
    """Packs a value for a message. An object shows itself, or else its attributes."""

    def other(self, item: Any) -> Any:
        return self.opaque(_safely(lambda: _describe_object(item, depth=3), "<an object>"))


def pack_value(value: Any) -> Any:
    """Return a compared value as data for the judge."""
    return ValuePacker(VALUE_ITEMS).pack(value)


def _describe_object(item: Any, depth: int) -> str:
    if isinstance(item, type):
        return item.__name__
    text = repr(item)[:1000]
    if not (re.fullmatch(r"<\S+ object at 0x\w+>", text) and hasattr(item, "__dict__")):
        return re.sub(r" at 0x\w+| id='\d+'", "", text)
    attributes = list(vars(item).items())[:12] if depth else []
    held = [f"{name}={_describe_object(value, depth - 1)}" for name, value in attributes]
    return f"<{type(item).__name__} {'with ' + ', '.join(held) if held else 'object'}>"


def _runs_a_program(function: Any) -> bool:
    if getattr(function, "__module__", None) != "subprocess":
        return False
    return getattr(function, "__name__", "") in PROGRAM_RUNNERS


def as_text(data: Any) -> str:
    """Return the start of what went into or came out of a program."""
    if isinstance(data, bytes):
        data = data.decode(errors="replace").replace("\r\n", "\n")
    return data[:5000] if isinstance(data, str) else ""


def _screen() -> str:
    """Return what has been printed so far, if it goes to a buffer that is still short."""
    stream: Any = sys.stdout
    if isinstance(stream, io.TextIOBase) and hasattr(stream, "getvalue"):
        return _safely(lambda: stream.getvalue() if stream.tell() < 50_000 else "", "")
    return ""


def _safely(make_text: Callable[[], Any], otherwise: str) -> str:
    try:
        text = make_text()
    except Exception:
        return otherwise
    return text if isinstance(text, str) else otherwise
