"""Let a course's own run_tests.py do its setting up, and stop it as it comes to load the tests."""

from importlib.util import module_from_spec, spec_from_file_location
from typing import Any, NoReturn


class ReachedTheTests(BaseException):
    """It isn't an Exception, so that the script lets it through."""


def set_up_by(script: str) -> None:
    """Run a script up to its first use of a test loader, and keep that loader's order of tests."""
    from unittest import TestLoader

    import pytest

    def stop(loader: Any = None, *args: Any, **options: Any) -> NoReturn:
        raise ReachedTheTests(getattr(loader, "sortTestMethodsUsing", None))

    spec: Any = spec_from_file_location("__main__", script)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pytest, "main", stop)
        for name in dir(TestLoader):
            if name.startswith(("discover", "loadTestsFrom")):
                patch.setattr(TestLoader, name, stop)
        try:
            spec.loader.exec_module(module_from_spec(spec))
        except ReachedTheTests as reached:
            [order] = reached.args
        else:
            raise RuntimeError("it runs the tests in some way of its own")
    if order:
        TestLoader.sortTestMethodsUsing = staticmethod(order)
