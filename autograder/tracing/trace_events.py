"""Watch a rerun, and read what was seen. It comes from the student's process, so check it all."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from autograder.sandbox.case import Recording
from autograder.sandbox.outcome import Frame, Outcome
from autograder.student.session import Session
from autograder.tracing.usage import used_in

T = TypeVar("T")

STEP_SECONDS = 1e-4  # generously, what watching one step costs


@dataclass
class Spot:
    """A moment of a run."""

    frames: list[Frame]  # outermost first
    step: int
    text: str = ""  # what was printed or typed there
    typed: bool = False
    changes: dict[str, "Spot"] = field(default_factory=dict)  # the last to each list in sight
    lines: list[int] = field(default_factory=list)  # before a return, the latest ones
    variables: Any = None


@dataclass
class Sighting:
    """All but the first three are of the last reply."""

    outcomes: list[Outcome]
    writes: list[Spot]
    used: list[str]
    returned: Spot | None
    last: Spot | None  # where it waited or was stopped
    unwound: list[Spot]  # the calls that the latest exception passed through, innermost first
    arguments: dict[str, Spot | None]  # by name and by position: the last change to each
    cut: bool  # it ran on after the last step that was watched
    files: dict[str, list[Spot]]  # by name: each write, and with no text each opening for "w"


def watch_again(
    session: Session,
    recording: Recording,
    since: int,
    most: int,
    tool: str = "facts",
    **options: Any,
) -> Sighting:
    """Watch from reply number `since` on, for at most `most` steps of each."""
    options |= {"since": since, "most": most, "provided": session.assignment.settings.provided}
    # The count of steps is the limit, so the time must be enough for it on any machine.
    slack = 2 + most * STEP_SECONDS / min(sent.seconds for sent in recording.sent)
    outcomes = session.repeat(recording, {"tool": tool, "options": options, "slack": slack})
    writes = [each for outcome in outcomes for each in of_kind(list, outcome.seen.get("writes"))]
    seen = outcomes[-1].seen
    return Sighting(
        outcomes,
        list(filter(None, map(_spot, writes))),
        sorted({name for outcome in outcomes for name in used_in(outcome)}),
        _spot(seen.get("returned")),
        _spot(seen.get("last")),
        list(filter(None, map(_spot, of_kind(list, seen.get("unwound"))))),
        {name: _spot(data) for name, data in of_kind(dict, seen.get("arguments")).items()},
        seen.get("cut") is True,
        {
            name: list(filter(None, map(_spot, of_kind(list, notes))))
            for name, notes in of_kind(dict, seen.get("files")).items()
        },
    )


def of_kind(kind: type[T], data: Any) -> T:
    """`data`, or an empty one of that kind if it is anything else."""
    return data if type(data) is kind else kind()


def _spot(data: Any, outer: bool = True) -> Spot | None:
    if type(data) is not dict:
        return None
    frames = [
        Frame(*frame)
        for frame in of_kind(list, data.get("frames"))
        if [*map(type, of_kind(list, frame))] == [str, int, str]
    ]
    changes = of_kind(dict, outer and data.get("changes"))
    return Spot(
        frames,
        of_kind(int, data.get("step")),
        of_kind(str, data.get("text")),
        data.get("typed") is True,
        {name: spot for name, each in changes.items() if (spot := _spot(each, False))},
        [of_kind(int, line) for line in of_kind(list, data.get("lines"))],
        data.get("variables"),
    )
