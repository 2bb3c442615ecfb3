"""Runs beside the student's code: call play_match, on hands whose results are set.

An ordinary test could patch `Game._play_hand` too, in no fewer lines. But every look at a scorecard
would be a round trip, and tests couldn't share a match, which takes about ten times as long.
"""

import inspect
import sys
import traceback
from types import ModuleType
from typing import Any

import gin

PLAY_HAND = gin.Game._play_hand


class ScriptOver(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop lets it through."""


def plain(value: Any) -> Any:
    """One of NumPy's numbers stands for an ordinary one."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value.item() if getattr(value, "shape", None) == () else value


def play_match(student: ModuleType, names: list[str], script: list[Any], options: Any) -> Any:
    """Each hand is really played, but ends as the script says: with (place, points), or void.

    Reports the totals before each hand and at the end, and what was printed between hands.
    """
    # A class each, so that a player is known again even if the student's code copies it.
    kinds = [type("Strategy", (gin.Strategy,), {}) for _ in names]
    players = [gin.Player(name, kind()) for name, kind in zip(names, kinds, strict=True)]
    if not callable(getattr(student, "play_match", None)):
        return "missing"
    try:
        inspect.signature(student.play_match).bind(*players, **options)
    except TypeError:
        return "parameters"
    seen: dict[str, Any] = {"totals": [], "printed": [""], "ending": "returned", "result": None}
    seen["lines"] = []  # that led to the latest hand, innermost first
    latest: list[tuple[gin.Scorecard, gin.Player]] = []

    def scripted_hand(game: gin.Game) -> gin.Win | None:
        stack = traceback.walk_stack(inspect.currentframe())
        seen["lines"] = [line for frame, line in stack if frame.f_globals is vars(student)]
        seated = {(p.name, type(p.strategy)): p for p in (game.player1, game.player2)}
        if set(seated) != set(zip(names, kinds, strict=True)):
            seen["ending"] = "strangers"
            raise ScriptOver
        if len(seen["totals"]) == len(script):
            seen["ending"] = "went on"
            raise ScriptOver
        both = [seated[key] for key in zip(names, kinds, strict=True)]
        hand = script[len(seen["totals"])]
        latest[:] = [(game.scorecard, player) for player in both]
        seen["totals"].append([scorecard.total(player) for scorecard, player in latest])
        seen["printed"].append("")
        PLAY_HAND(game)
        return gin.Win(both[hand[0]], hand[1]) if hand else None

    screen, write = sys.stdout, sys.stdout.write

    def write_and_keep(text: str) -> int:
        seen["printed"][-1] += text
        return write(text)

    gin.Game._play_hand = scripted_hand  # type: ignore[method-assign, assignment]
    screen.write = write_and_keep  # type: ignore[method-assign]
    try:
        seen["result"] = plain(student.play_match(*players, **options))
    except ScriptOver:
        pass
    finally:
        del screen.write
    return {**seen, "left": [scorecard.total(player) for scorecard, player in latest]}
