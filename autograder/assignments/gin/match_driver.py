"""Runs beside the student's code: call play_match, on hands whose results are set."""

import inspect
import sys
import traceback
from types import ModuleType
from typing import Any

import gin

PLAY_HAND = gin.Game._play_hand


class ScriptOver(BaseException):
    """Stops the match. It is no Exception, so that a student's `except Exception` lets it by."""


def plain(value: Any) -> Any:
    """Return the value with ordinary numbers in place of NumPy's."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if getattr(value, "shape", None) == ():
        return value.item()
    return value


def play_match(student: ModuleType, names: list[str], script: list[Any], options: Any) -> Any:
    """Call the student's play_match, and return what it did between the hands.

    Each hand is really played, but ends as the script says: with (place, points), or void.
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
    seen: dict[str, Any] = {
        "totals": [],  # before each hand
        "printed": [""],  # after so many hands
        "lines": [],  # that led to the latest hand, innermost first
        "ending": "returned",
        "result": None,
    }
    latest: list[tuple[gin.Scorecard, gin.Player]] = []

    def scripted_hand(game: gin.Game) -> gin.Win | None:
        """Play in place of Game._play_hand."""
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

    screen = sys.stdout
    write = screen.write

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
