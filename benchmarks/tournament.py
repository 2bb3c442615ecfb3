"""Time `racko-kit tournament` beside the same games with a new interpreter per player per game.

Usage: python benchmarks/tournament.py [--entrants 40] [--deals 5] [--more-deals 20]
Needs Linux or macOS.
"""

import argparse
import compileall
import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any

from measure import KIT, Cost, measured

from autograder.authoring.pool import core_count
from autograder.classroom.tournament.round_robin import game_of, series
from autograder.course.assignment import ENGINE, Course
from autograder.student.match.games import play_deals
from autograder.student.match.seats import Seat

ASSIGNMENT = Course().assignment("checkpoint-c")
# The slot rule, with each entrant's own idea of when a card is good enough to leave.
STRATEGY = """
def miss(card, slot):
    return abs(card - (6 * slot + 3.5))

def settled(rack, slot):
    in_order = rack[max(slot - 1, 0) : slot + 2] == sorted(rack[max(slot - 1, 0) : slot + 2])
    return miss(rack[slot], slot) <= (SLACK if in_order else 2.5)

def take_discard(card, rack, discard):
    return not settled(rack, (card - 1) // 6)

def choose_card_to_replace(card, rack, discard):
    return rack[(card - 1) // 6] if take_discard(card, rack, discard) else None
"""
# The least that a player's process can do. It has no limits and no user of its own.
PLAYER = """
import json, random, sys
random.seed(int(sys.argv[2]))
strategy = {}
exec(open(sys.argv[1]).read(), strategy)
for line in sys.stdin:
    function, args = json.loads(line)
    print(json.dumps(strategy[function](*args)), flush=True)
"""


class NewInterpreter(Seat):
    """A seat that starts Python afresh for each game. Its name is its strategy's path."""

    def begin(self, seed: int) -> None:
        command = [sys.executable, "-S", "-c", PLAYER, self.name, str(seed)]
        self.process: Any = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        self.process.stdin.write(json.dumps([function, args]).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def end(self) -> None:
        self.process.communicate()


def play_baseline(folder: Path, deals: int) -> None:
    """Play every pairing with new interpreters, and save the wins beside `folder`."""
    wins: Counter[str] = Counter()
    for pair in combinations(sorted(folder.iterdir()), 2):
        seats = [NewInterpreter(str(path)) for path in pair]
        phrase = series(ASSIGNMENT, 0, pair[0].name, pair[1].name)
        tallies = play_deals(game_of(ASSIGNMENT), seats, phrase, deals)
        for path, tally in zip(pair, tallies, strict=True):
            wins[path.name] += tally.wins
    folder.with_name("wins.json").write_text(json.dumps(wins))


def play_kit(folder: Path, deals: int) -> tuple[Cost, dict[str, int]]:
    """Return the cost of `tournament`, and each entry's wins."""
    out = folder.with_name("out")
    cost = measured([KIT, "tournament", ASSIGNMENT.name, folder, "--out", out, "--deals", deals])
    with (out / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        return cost, {row["Submission"]: int(row["Wins"]) for row in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=40)
    parser.add_argument("--deals", type=int, default=5, help="for each pair, in the comparison")
    parser.add_argument("--more-deals", type=int, default=20, help="a second run, to show memory")
    parser.add_argument("--baseline", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.baseline:
        return play_baseline(options.baseline, options.deals)
    compileall.compile_dir(ENGINE, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "entries")
        folder.mkdir()
        for number in range(options.entrants):
            slack = f"SLACK = {2.5 + 6 * number / options.entrants}\n"
            (folder / f"entrant{number:03}.py").write_text(slack + STRATEGY)
        ours, wins = play_kit(folder, options.deals)
        longer, _ = play_kit(folder, options.more_deals)
        baseline = [sys.executable, __file__, "--baseline", folder, "--deals", options.deals]
        theirs = measured(baseline)
        if wins != json.loads(Path(scratch, "wins.json").read_text()):
            sys.exit("The two played different games, so the comparison means nothing.")
    print(f"{options.entrants} entrants, {core_count()} cores; both ways give the same wins")
    for name, deals, cost in [
        ("racko-kit", options.deals, ours),
        ("racko-kit", options.more_deals, longer),
        ("new interpreters", options.deals, theirs),
    ]:
        games = options.entrants * (options.entrants - 1) * deals
        print(f"{name:<16} {games:6} games {games / cost.wall:5.0f} a second {cost}")
    print(f"{theirs.wall / ours.wall:.1f} times the games a second", end="; ")
    print(f"{theirs.cpu / ours.cpu:.1f} times the games for the same CPU time")


if __name__ == "__main__":
    main()
