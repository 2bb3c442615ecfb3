"""The check on what a call or a run draws and plots."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.pictures.compare import described_part, difference
from autograder.pictures.images import image_pair
from autograder.pictures.picture import KINDS, Datum, Picture, Plot, Series, read_picture
from autograder.results.explanation import Image
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.outcome import Outcome
from autograder.student.expectations import Checked, Expectation


@dataclass(frozen=True)
class Draws(Expectation):
    """What is drawn and plotted looks like this picture."""

    aspect = Aspect.PICTURE
    expected: Picture

    def check(self, outcome: Outcome) -> Mismatch | None:
        found = difference(self.expected, read_picture(outcome.picture))
        if not found:
            return None
        return Mismatch(self.aspect, described_part(found.expected), described_part(found.actual))

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        found = difference(self.expected, read_picture(attempt.outcome.picture))
        assert found
        headline, *details = found.fault.words.split("\n")
        failure = Failure(f"{attempt.what} {headline}", found.fault.mistake)
        failure.details += details
        yours, expected = image_pair(found)
        failure.images = [
            Image("Yours", mismatch.actual, yours),
            Image("Expected", mismatch.expected, expected),
        ]
        return failure


def plot_like(
    kind: str, x: Sequence[float | str], y: Sequence[float], title: str, labels: tuple[str, str]
) -> Picture:
    """Return the picture of one plot with one series. `labels` are those of the two axes."""
    if kind not in KINDS:
        raise KitError(f"A plot's kind is one of {', '.join(KINDS)}, not {kind!r}")
    if len(x) != len(y) or not len(x):
        raise KitError("A plot needs some x values, and as many y values")
    data: list[Datum] = list(zip(x, y, strict=True))
    if kind == "pie":
        data = [(name, 100 * value / sum(y)) for name, value in data]
    elif "bar" in kind and not isinstance(x[0], str):
        data.sort()  # as they stand along the axis
    return Picture(plots=[Plot([Series(kind, "", data)], title, *labels)])
