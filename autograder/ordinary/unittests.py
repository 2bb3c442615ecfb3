"""Let pytest collect a TestCase, while unittest itself runs each of its tests."""

import inspect
import unittest
from types import ModuleType
from typing import Any


def as_plain_class(case: type[unittest.TestCase], module: ModuleType, name: str) -> type:
    """It has the same tests, in unittest's order, and any pytest fixtures among the methods."""
    body: dict[str, Any] = {"__test__": True, "__module__": module.__name__}
    if getattr(case, "__test__", True) and not inspect.isabstract(case):
        tests = unittest.TestLoader().getTestCaseNames(case)
        for test in tests or ["runTest"] * hasattr(case, "runTest"):
            body[test] = _runner(case, module, name, test)
        for base in reversed(case.__mro__):
            body |= {k: v for k, v in vars(base).items() if "Fixture" in type(v).__name__}
    return type(name, (), body)


def is_left_out(test: Any) -> bool:
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(test, mark, False) for mark in marks)


def _runner(case: type, module: ModuleType, name: str, test: str) -> Any:
    def run(self: object) -> None:
        fresh = getattr(module, name)(test)
        vars(fresh).update(vars(self))  # what fixtures have set
        # A test that gives part marks may count its subtests.
        result = _FirstError(failfast=not hasattr(getattr(fresh, test), "__wrapped__"))
        unittest.TestSuite([fresh]).run(result)
        if result.error is not None:
            raise result.error

    method = getattr(case, test)
    vars(run).update(
        {k: v for k, v in vars(method).items() if k not in ("__wrapped__", "patchings")}
    )
    vars(run).update(__test__=True, __unittest_skip__=is_left_out(case) or is_left_out(method))
    run.__name__, run.__doc__, run.__module__ = test, method.__doc__, module.__name__
    return run


class _FirstError(unittest.TestResult):
    """Keeps the exception itself. Describing it would run student code."""

    def __init__(self, failfast: bool) -> None:
        super().__init__()
        self.failfast = failfast
        self.error: BaseException | None = None

    def addError(self, test: Any, err: Any) -> None:
        if self.error is None:
            self.error = err[1]

    addFailure = addExpectedFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.addError(test, (None, unittest.SkipTest(reason)))
