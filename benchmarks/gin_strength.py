"""How the reference MyStrategy and the handout's five suggestions fare against the default.

    python benchmarks/gin_strength.py [--deals N] [--games N] [--seed N] [--only NAME]

Every deal is played from both seats, and counts as one sample: the mean of its two hands.
Intervals are 95%: normal for points, Wilson's for games. The reference was tuned on deal seeds
below 1,500, which the default --seed stays clear of.
"""

import argparse
import math
import random
import runpy
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "template" / "gin"))
from gin import Deck, Game, Player, Ruleset, Scorecard, Strategy

ROOT = Path(__file__).resolve().parents[1]
SUGGESTIONS = sorted((ROOT / "tests" / "data" / "gin" / "suggestions").glob("*.py"))
FILES = {"reference": ROOT / "reference" / "gin" / "my_gin.py"} | {p.stem: p for p in SUGGESTIONS}
Z = 1.96
TARGET_POINTS, TARGET_GAMES = 20, 0.97


def seat(strategy: type[Strategy], seed: int | str, first: bool) -> tuple[Game, Player, Player]:
    """A seeded game, the player under test, and its default opponent."""
    mine, default = Player("mine", strategy()), Player("default", Strategy())
    one, two = (mine, default) if first else (default, mine)
    rng = random.Random(seed)
    return Game(Scorecard(one, two), Deck(rng), Ruleset(rng), one, two), mine, default


def lead_in_hand(strategy: type[Strategy], seed: int, first: bool) -> int:
    game, mine, default = seat(strategy, seed, first)
    game.play()
    return game.scorecard.total(mine) - game.scorecard.total(default)


def wins_game(strategy: type[Strategy], seed: int) -> bool:
    game, mine, _ = seat(strategy, f"game {seed}", first=seed % 2 == 0)
    while max(game.scorecard.totals().values()) < 100:
        game.play()
    return game.scorecard.total(mine) >= 100


def wilson(wins: int, games: int) -> tuple[float, float]:
    middle = wins + Z**2 / 2
    spread = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4)
    return (middle - spread) / (games + Z**2), (middle + spread) / (games + Z**2)


def measure(name: str, deals: int, games: int, seed: int) -> tuple[float, float]:
    """Print one row. Return the points a hand, and the share of games won."""
    strategy = runpy.run_path(str(FILES[name]))["MyStrategy"]
    start = time.process_time()
    leads = [
        (lead_in_hand(strategy, deal, True) + lead_in_hand(strategy, deal, False)) / 2
        for deal in range(seed, seed + deals)
    ]
    milliseconds = 1000 * (time.process_time() - start) / (2 * deals)
    points, error = statistics.mean(leads), Z * statistics.stdev(leads) / math.sqrt(deals)
    wins = sum(wins_game(strategy, game) for game in range(seed, seed + games))
    low, high = wilson(wins, games)
    print(
        f"{name:22}{points:+6.1f} +/- {error:<7.1f}"
        f"{wins / games:6.1%} ({low:5.1%} to {high:6.1%}){milliseconds:10.1f}",
        flush=True,
    )
    return points, wins / games


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure strategies against the default.")
    parser.add_argument("--deals", type=int, default=2000, help="each is played from both seats")
    parser.add_argument("--games", type=int, default=1000, help="games to 100 points")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first deal's seed")
    parser.add_argument("--only", choices=FILES)
    args = parser.parse_args()
    if args.deals < 2 or args.games < 1:
        parser.error("it takes at least two deals and one game")
    print(f"{'Strategy':22}{'Points a hand':18}{'Games to 100 won':28}CPU ms a hand")
    names = [args.only] if args.only else list(FILES)
    rows = {name: measure(name, args.deals, args.games, args.seed) for name in names}
    if "reference" not in rows:
        return 0
    points, share = rows["reference"]
    met = points >= TARGET_POINTS and share >= TARGET_GAMES
    print(f"Reference target, +{TARGET_POINTS} and {TARGET_GAMES:.0%}:", "met" if met else "MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
