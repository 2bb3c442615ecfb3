"""Measure a Rack-O strategy with the kit's referee, on deals that nothing was tuned on.

Usage: python benchmarks/champion.py [--deals 10000] [STRATEGY.py]
The file runs in this process, so give it only strategies that you trust.
"""

import argparse
import statistics
from pathlib import Path

from autograder.assignments.checkpoint_c import game, ladder
from autograder.course.assignment import Course
from autograder.student.match.games import play_deals, play_game
from autograder.student.match.seats import HouseSeat
from autograder.student.match.tally import Z


def main() -> None:
    assignment = Course().assignment("checkpoint-c")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strategy", nargs="?", type=Path, default=assignment.reference)
    parser.add_argument("--deals", type=int, default=10_000)
    options = parser.parse_args()
    seat = HouseSeat("strategy", options.strategy)
    numbers = range(1, options.deals + 1)
    turns = [play_game(game, [seat], "benchmark/alone", number).turns for number in numbers]
    margin = Z * statistics.stdev(turns) / len(turns) ** 0.5
    print(f"Turns alone: {statistics.mean(turns):.2f} ± {margin:.2f}")
    seats = [seat, *ladder.house(assignment.reference, ladder.SLOT_RULE)]
    tally = play_deals(game, seats, "benchmark/duel", options.deals)[0]
    low, high = tally.win_interval
    print(f"Wins against the slot rule: {tally.win_rate:.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
