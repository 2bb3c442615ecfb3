"""Series of hands against the house, and what counts as playing differently from the default."""

from collections.abc import Callable, Iterator

from autograder.api import Failure, Forfeit, GameResult, Seat, Step, Student, Tally, play_game

from . import game
from .provided import gin
from .seats import CannotPlay, Choice, Default, LastingSeat, Wild

PRACTICE = "practice"
# By the name of their hands in `python check.py NAME-7`.
OPPONENTS = {"hand": (Default, "Default"), "wild": (Wild, "Wild")}


def opponent(series: str) -> Seat:
    """Return a new seat for the house strategy that plays in this series."""
    kind, name = OPPONENTS[series]
    return kind(name)


def practice_hands(
    student: Student, series: str, count: int, watch_last: Callable[[Step], None] | None = None
) -> Iterator[tuple[GameResult, list[Choice]]]:
    """Play a series in a new process, and yield each hand's result and the student's choices."""
    student.restart()
    seat = LastingSeat(student)
    seats = [seat, opponent(series)]
    for number in range(1, count + 1):
        student.check_budget()
        watch = watch_last if number == count else None
        yield play_game(game, seats, f"{PRACTICE}/{series}", number, watch), seat.choices


def failure_for(forfeit: Forfeit, case: str = "", preface: str = "") -> Failure:
    """Return the failure for a forfeit. `case` is the name that replays its hand."""
    if isinstance(forfeit, CannotPlay):
        case = ""
    symptom = f"MyStrategy: {forfeit.mistake}"
    return Failure(preface + forfeit.message, forfeit.mistake, symptom, case)


def is_a_real_change(choice: Choice) -> bool:
    """Return whether the default wouldn't make this legal choice, however it broke its ties."""
    if choice.method == "draw":
        return bool(choice.answer.lower() != gin.Strategy().draw(choice.view))
    if choice.method == "should_end_game":
        return bool(choice.answer) != gin.Strategy().should_end_game(choice.view)
    return choice.answer not in default_discards(choice.view)


def default_discards(view: gin.View) -> list[gin.Card]:
    """Return the default's discard, and every card that ties with it."""
    useful, loose = gin.sift(view.hand)
    tied: list[gin.Card] = []
    for way in gin.best_arrangements(useful):
        allowed = [card for card in [*way.deadwood, *loose] if view.may_discard(card)]
        if not allowed:  # too rare to tell strategies apart by
            return list(view.hand)
        highest = max(card.value for card in allowed)
        tied += [card for card in allowed if card.value == highest]
    return tied


def strength(tally: Tally) -> str:
    """Return a tally against the default, in words for the student."""
    low, high = tally.points_interval
    text = f"{tally.mean_points:+.1f} points a hand against the default, over {tally.games} hands"
    return f"{text} (with other deals, likely {low:+.1f} to {high:+.1f})."
