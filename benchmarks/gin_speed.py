"""Hands per second: gin.py with default strategies, beside RLCard's Gin Rummy with random play.

    python benchmarks/gin_speed.py      (needs the `benchmark` extra)

The two take turns in short rounds on one core, so a busy machine slows both alike.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import rlcard

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "template" / "gin"))
from gin import Deck, Game, Player, Ruleset, Scorecard, Strategy

ROUNDS = 7
SECONDS_A_ROUND = 0.7
TARGET = 5


def kit_hand(seed: int) -> Callable[[], object]:
    """A function that plays and scores one hand, void deals included."""
    rng = random.Random(seed)
    one, two = Player("one", Strategy()), Player("two", Strategy())
    return Game(Scorecard(one, two), Deck(rng), Ruleset(rng), one, two).play


def rlcard_hand(seed: int) -> Callable[[], object]:
    """A function that plays one hand of RLCard's game, by random legal actions."""
    rng = random.Random(seed)
    game = rlcard.make("gin-rummy", config={"seed": seed}).game

    # The bare game is RLCard at its fastest: env.run() also encodes an observation at each step.
    def play() -> None:
        game.init_game()
        while not game.is_over():
            game.step(rng.choice(game.judge.get_legal_actions()))

    return play


def hands_per_second(play: Callable[[], object]) -> float:
    start, hands = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS_A_ROUND:
        play()
        hands += 1
    return hands / spent


def main() -> int:
    ours, theirs = [], []
    for seed in range(ROUNDS):
        ours.append(hands_per_second(kit_hand(seed)))
        theirs.append(hands_per_second(rlcard_hand(seed)))
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    ratio = statistics.median(ratios)
    print(f"gin.py, default strategies  {statistics.median(ours):7,.0f} hands per CPU second")
    print(f"RLCard, random play         {statistics.median(theirs):7,.0f} hands per CPU second")
    print(f"Ratio {ratio:.1f} (median of {ROUNDS} rounds, {min(ratios):.1f} to {max(ratios):.1f})")
    print(f"Target {TARGET}: {'met' if ratio >= TARGET else 'MISSED'}")
    return 0 if ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
