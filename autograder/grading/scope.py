"""Which tests to run, and how much to find out about them."""

from dataclasses import dataclass

from autograder.results.sheet import Result


@dataclass(frozen=True)
class Scope:
    """The options of one grading."""

    practice: bool = False  # also run practice_*.py, as the handout's check.py does
    until_failure: bool = False  # stop a submission when it first loses a point
    only: tuple[str, ...] = ()  # just the tests that have one of these as id or number, or in title
    explain: bool = True  # look into each failure, with hints and reruns
    observe: bool = False  # note the functions that run, which is too slow for a real score
    search: bool = True  # when explaining, look for the line at fault
    witness: bool = True  # confirm the passes of ordinary tests from outside
    alerts: bool = False  # also look for what runs here but would fail on Gradescope

    @property
    def searches(self) -> bool:
        """Whether to look for the faulty line."""
        return self.search and self.explain and not (self.until_failure or self.observe)

    def includes(self, test: Result) -> bool:
        """Return whether a test is among those to run."""
        return not self.only or any(_selects(word, test) for word in self.only)


def _selects(word: str, test: Result) -> bool:
    """Return whether a word is a test's id, its number or its group's, or is in its title."""
    if word in (test.id, test.number) or test.number.startswith(word + "."):
        return True
    return not word[:1].isdigit() and word.lower() in test.title.lower()


EVERYTHING = Scope()
