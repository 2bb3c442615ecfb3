"""Find out which of the student's functions ran."""

from collections import UserList
from collections.abc import Callable, Iterable
from functools import cached_property

from autograder.sandbox.inside.protocol import Observation
from autograder.sandbox.outcome import Outcome

USAGE: Observation = {"tool": "trace", "options": {"level": "calls"}, "slack": 2}


def used_in(outcome: Outcome) -> list[str]:
    """For an outcome that was observed with USAGE."""
    names = outcome.seen.get("used")
    return list(map(str, names)) if isinstance(names, list) else []


class UsedFunctions(UserList[str]):
    """Watching slows code down, so it is done in a rerun, and only if somebody reads this list."""

    def __init__(self, rerun: Callable[[Observation], list[Outcome]] | Iterable[str]) -> None:
        self._rerun = rerun  # or the names themselves, as when two lists are added

    @cached_property
    def data(self) -> list[str]:  # type: ignore[override]
        return used_in(self._rerun(USAGE)[-1]) if callable(self._rerun) else list(self._rerun)
