"""Make a doctest text file one test, which earns the share of its examples that pass."""

import re
from types import ModuleType
from typing import Any


class ExampleFailure(AssertionError):
    """An example showed `got` where the file says `want`."""

    def __init__(self, source: str, want: str, got: str) -> None:
        super().__init__(source)
        self.example = {"source": source.strip(), "want": want[:5000], "got": got[:5000]}


def doctest_module(text: str, name: str) -> ModuleType:
    """Return a module whose one test function runs the examples in `text`."""
    import doctest

    examples = doctest.DocTestParser().get_examples(text, name)
    if not examples:
        raise ValueError(f"{name} has no >>> examples. Take it out of `tests` in settings.toml")

    def test_examples() -> None:
        passed, errors = _run(examples, name)
        if errors:
            # An example that shows nothing only prepares for others, and earns nothing.
            graded = [example for example in examples if example.want]
            vars(test_examples)["__score__"] = min(passed / max(len(graded), 1), 0.99)
            raise errors[0]

    heading = text.strip().split("\n")[0].strip("#= \r")
    test_examples.__doc__ = heading if re.match(r"\w", heading) else f"The examples in {name}"
    words = re.findall(r"\w+", " ".join(example.source for example in examples))
    vars(test_examples).update(__weight__=1, __names__=words)
    module = ModuleType("examples")
    vars(module).update(test_examples=test_examples)
    return module


def _run(examples: list[Any], name: str) -> tuple[int, list[BaseException]]:
    """Return how many of the examples with output pass, and what went wrong in the others."""
    import doctest

    passed = []
    errors: list[BaseException] = []

    class Runner(doctest.DocTestRunner):
        def report_success(self, out: Any, test: Any, example: Any, got: str) -> None:
            if example.want:
                passed.append(example)

        def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
            # What a file prints as it is imported is no part of any function's answer.
            if example.want or not example.source.startswith(("import ", "from ")):
                errors.append(ExampleFailure(example.source, example.want, got))

        def report_unexpected_exception(self, out: Any, test: Any, example: Any, info: Any) -> None:
            if not isinstance(info[1], Exception | SystemExit):
                raise info[1]
            vars(info[1])["__example__"] = example.source.strip()
            errors.append(info[1])

    runner = Runner(verbose=False, optionflags=doctest.ELLIPSIS)  # as pytest has it
    runner.run(doctest.DocTest(examples, {"__name__": "__main__"}, name, None, 0, None))
    return len(passed), errors
