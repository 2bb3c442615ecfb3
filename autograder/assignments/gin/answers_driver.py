"""Runs beside the student's code: fetch the written answers, and try out questions 3 and 4."""

import inspect
import sys
from types import ModuleType
from typing import Any

import gin

PLAY_HAND = gin.Game._play_hand


class ScriptOver(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop lets it through."""


def variables(student: ModuleType) -> dict[str, Any]:
    return {name: plain(value) for name, value in vars(student).items() if name[:9] == "QUESTION_"}


def plain(value: Any, depth: int = 3) -> Any:
    """A class stands for its name, and one of NumPy's numbers for an ordinary one."""
    if isinstance(value, list | tuple) and depth:
        return [plain(item, depth - 1) for item in value]
    if isinstance(value, dict) and depth:
        return {key: plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, type):
        return value.__name__
    return value.item() if getattr(value, "shape", None) == () else value


def refusal(function: Any, *args: Any, **keywords: Any) -> str:
    """Why the function can't be called so, or ""."""
    if not callable(function):
        return "missing"
    try:
        inspect.signature(function).bind(*args, **keywords)
    except TypeError:
        return "parameters"
    return ""


def build_game(student: ModuleType, plays: int) -> Any:
    """Reports the lines on the scorecard at first, and after each play."""
    if refused := refusal(getattr(student, "build_game", None)):
        return refused
    game = student.build_game()
    if not isinstance(game, gin.Game):
        return {"instead": "None" if game is None else f"a {type(game).__name__}"}
    # A fault in MyStrategy belongs to question 5.
    game.player1.strategy = game.player2.strategy = gin.Strategy()
    lines = [len(game.scorecard.wins)]
    for _ in range(plays):
        game.play()
        lines.append(len(game.scorecard.wins))
    return {"lines": lines}


def play_match(student: ModuleType, names: list[str], script: list[Any], options: Any) -> Any:
    """Each hand is really played, but ends as the script says: with (place, points), or void.

    Reports the totals before each hand and at the end, and what was printed between hands.
    """
    # A class each, so that a player is known again even if the student's code copies it.
    kinds = [type("Strategy", (gin.Strategy,), {}) for _ in names]
    players = [gin.Player(name, kind()) for name, kind in zip(names, kinds, strict=True)]
    if refused := refusal(getattr(student, "play_match", None), *players, **options):
        return refused
    seen: dict[str, Any] = {"totals": [], "printed": [""], "ending": "returned", "result": None}
    latest: list[tuple[gin.Scorecard, gin.Player]] = []

    def scripted_hand(game: gin.Game) -> gin.Win | None:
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
