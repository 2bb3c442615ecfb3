"""The opponents, and matches against them. Practice and grading differ only in their deals."""

from pathlib import Path

from autograder.api import Failure, HouseSeat, Seat, Student, StudentSeat, Tally, play_deals

from . import game

RANDOM = "random play"
SLOT_RULE = "the slot rule"
CHAMPION = "the champion"
ALONE = "nobody"
YOURS = "your strategy"
PRACTICE = "practice"
# The name of a practice game in `python check.py NAME-7`.
CASE_NAMES = {RANDOM: "random", SLOT_RULE: "game", ALONE: "alone"}


def house(champion: Path, opponent: str) -> list[Seat]:
    """Return the opponent's seat in a list, which is empty for playing alone."""
    if opponent == ALONE:
        return []
    here = Path(__file__).parent
    files = {
        RANDOM: here / "random_player.py",
        SLOT_RULE: here / "slot_rule.py",
        CHAMPION: champion,
    }
    return [HouseSeat(opponent, files[opponent])]


def match(seat: StudentSeat, opponent: str, deals: str, count: int) -> Tally:
    """Play `count` deals of the series named `deals`, and return the student's tally."""
    seats = [seat, *house(seat.student.assignment.reference, opponent)]
    return play_deals(game, seats, f"{deals}/{opponent}", count, budgeted=True)[0]


def summary(tally: Tally, opponent: str) -> str:
    """Return how a match went, in words for the student."""
    if opponent == ALONE:
        text = f"It needed {tally.mean_turns:.1f} turns on average, over {tally.games} deals."
        unfinished = tally.games - tally.wins
        if unfinished:
            text += f" {unfinished} unfinished counted as {game.MAX_TURNS}."
        return text
    low, high = tally.win_interval
    text = f"It won {tally.wins} of {tally.games} games: {tally.win_rate:.1%}"
    return f"{text} (with other deals, likely {low:.0%} to {high:.0%})."


def expect_no_forfeit(student: Student, tally: Tally, opponent: str, replayable: bool) -> None:
    """Fail if the strategy forfeited a game, or ran out of time for some."""
    if tally.forfeits:
        case = f"{CASE_NAMES[opponent]}-{tally.forfeited_game}" if replayable else ""
        games = f"{tally.forfeits} of {tally.games} games"
        against = "when playing alone" if opponent == ALONE else f"against {opponent}"
        message = f"It forfeited {games} {against}. The first time:\n{tally.reason}"
        raise Failure(message, tally.mistake, case=case)
    if tally.unplayed:
        limit = f"the total time limit ({student.limits.total_seconds:g} s)"
        message = f"Your strategy used up {limit}, so {tally.unplayed} games count as lost."
        raise Failure(f"{message} Make it faster.", "Too slow")
