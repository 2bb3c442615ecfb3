"""Find out which of the student's functions ran."""

from collections import UserList
from collections.abc import Callable, Iterable
from functools import cached_property

from autograder.sandbox.inside.protocol import Observation
from autograder.sandbox.outcome import Outcome

USAGE: Observation = {"tool": "trace", "options": {"level": "calls"}, "slack": 2}


def used_in(outcome: Outcome) -> list[str]:
    """Return the functions that ran, for an outcome that was observed with USAGE."""
    names = outcome.seen.get("used")
    return list(map(str, names)) if isinstance(names, list) else []


class UsedFunctions(UserList[str]):
    """The functions that ran. Tracing is slow, so a rerun finds them when this is first read."""

    def __init__(self, source: Callable[[Observation], list[Outcome]] | Iterable[str]) -> None:
        """`source` makes the rerun. UserList passes the names themselves, as when adding lists."""
        self._source = source

    @cached_property
    def data(self) -> list[str]:  # type: ignore[override]
        """The names, where UserList looks for them."""
        if callable(self._source):
            return used_in(self._source(USAGE)[-1])
        return list(self._source)
