"""A doctest text file is one test, which earns the share of its examples that pass."""

import ast
import contextlib
import doctest
import re
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened
from autograder.ordinary.asserts import DIRECT, NO_SIDE, noted, rewritten
from autograder.ordinary.blame import blamed
from autograder.ordinary.running import Stopped
from autograder.ordinary.stage import Stage
from autograder.ordinary.story import story
from autograder.ordinary.verdict import compared, explained


def doctest_module(stage: Stage, path: Path) -> ModuleType:
    """As if it were a file with one test function, titled by the first line."""
    text = read_text(path)
    try:
        examples = doctest.DocTestParser().get_examples(text, path.name)
    except ValueError as error:
        raise KitError(f"Mend {path}: {error}") from None
    if not examples:
        raise KitError(f"{path} has no >>> examples. Take it out of `tests` in settings.toml.")
    written = {example.lineno: example.source for example in examples}
    for example in [example for example in examples if re.search(r"\bis\b", example.source)]:
        with contextlib.suppress(SyntaxError):
            tree = ast.increment_lineno(ast.parse(example.source), example.lineno)
            example.source = ast.unparse(rewritten(tree, str(path))) + "\n"
    stage.examples |= {example.source.strip() for example in examples}

    def test_examples() -> None:
        names = {"__name__": "__main__", **stage.importer.tools}
        runner = _Runner(stage, written)
        try:
            runner.run(doctest.DocTest(examples, names, path.name, None, 0, None))
        finally:
            # An example that shows nothing only prepares for others, and earns nothing.
            share = runner.passed / max(sum(bool(example.want) for example in examples), 1)
            if runner.failure or stage.live.verdict:
                vars(test_examples)["__score__"] = min(share, 0.99)
        if runner.failure:
            raise runner.failure

    vars(test_examples)["__weight__"] = 1
    first = text.strip().split("\n")[0].strip("#= ")
    test_examples.__doc__ = first if re.match(r"\w", first) else f"The examples in {path.name}"
    module = ModuleType(path.stem)
    vars(module).update(test_examples=test_examples)
    return module


class _Runner(doctest.DocTestRunner):
    """Keeps the first failure. Like pytest's, it lets ... stand for any text."""

    def __init__(self, stage: Stage, written: dict[int, str]) -> None:
        super().__init__(verbose=False, optionflags=doctest.ELLIPSIS)
        self.running, self.written = stage.live, written
        self.failure: Failure | None = None
        self.passed = 0

    def report_start(self, out: Any, test: Any, example: doctest.Example) -> None:
        self.running.stage.importing = "import" in example.source and not example.want
        self.steps = len(self.running.student.attempts)

    def report_success(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.running.stage.importing = False
        self.passed += bool(example.want) and not self.running.verdict
        self._compare(example, got, passed=True)

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.running.stage.importing = False
        if self.running.verdict:
            raise Stopped
        with self.running.patches.lifted():
            self.failure = self.failure or self._difference(example, got)

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, info: Any) -> None:
        self.running.stage.importing = False
        if self.running.verdict:
            raise info[1]
        with self.running.patches.lifted():
            failure = self.failure or explained(self.running, info[1])
        if not isinstance(failure, Failure) or self.running.ends_the_test(info[1]):
            raise info[1]
        self.failure = failure

    def _difference(self, example: doctest.Example, got: str) -> Failure:
        if check := self._compare(example, got, passed=False):
            return compared(self.running, check)
        if example.exc_msg and "Traceback" in got:
            got = "Traceback (most recent call last):\n" + got.rstrip().rpartition("\n")[2]
        heading = f"This example differs: {shortened(self.written[example.lineno].strip())}"
        message = "\n".join([heading, *_rows("yours", got), *_rows("expected", example.want)])
        attempts = self.running.student.attempts
        last = attempts[-1] if len(attempts) > self.steps else None
        failure = Failure(message + story(self.running, last))
        return blamed(failure, attempts[-1]) if attempts else failure

    def _compare(self, example: doctest.Example, got: str, passed: bool) -> Any:
        """If the example is one step that shows one plain value, treat it as an assertion."""
        running = self.running
        if len(running.student.attempts) == self.steps or not running.recent or example.exc_msg:
            return None
        result = running.recent[-1].result
        copy, plain = running.names.copy(result)
        if not plain or got != ("" if result is None else f"{copy!r}\n"):
            return None
        try:
            is_value = isinstance(ast.parse(example.source).body[0], ast.Expr)
            expected = ast.literal_eval(example.want.strip() or "None")
        except (ValueError, SyntaxError):
            return None
        if not is_value or (result is None and example.source.startswith("print")):
            return None
        check = noted(running, "Eq", (("", DIRECT), NO_SIDE), result, expected, passed)
        return check if check.attempt and repr(copy) != repr(expected) else None


def _rows(label: str, text: str) -> list[str]:
    lines = text.rstrip("\n").split("\n")[:8] if text.strip() else ["(nothing)"]
    return [f"{label if not n else '':>10} | {shortened(line)}" for n, line in enumerate(lines)]
