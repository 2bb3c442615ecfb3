"""Questions that are no part of the game, and what a person would answer."""

import re
from functools import lru_cache

from .labels import LETTER, NUMBER

# The first pattern that fits the question gives the answer.
ANSWERS = {
    r"\b(again|another game|new game|replay)\b.*(\?|y\w*/n)": "no",
    r"\b(rules|instructions|help)\b.*(\?|y\w*/n)": "no",
    r"\b(sure|really|confirm|ready)\b|\by(es)?\W+(or )?no?\b": "yes",
    r"\bname\b": "Sam",
    r"how many (players|people)|number of players": "1",
    r"\b(press|hit|push|tap)\b.*\b(enter|return|key)\b|\benter\W* to\b": "",
}
OF_THE_GAME = re.compile(r"\b(slot|position|choice|choose|option|number)\b(?! of)|\b(2|10)\b")


def question(screen: str) -> str:
    """What the program asks, with every number alike."""
    return NUMBER.sub("#", last_line(screen))


def last_line(screen: str) -> str:
    """The last with words on it, since a bare `>` may stand below a question."""
    return next(filter(LETTER.search, reversed(screen.split("\n"))), "").strip()


@lru_cache(1000)
def answer(line: str, out_of_place: bool = False) -> str | None:
    """None for a question of the game. `out_of_place` says that none of those can be due."""
    asked = line.lower()[-200:]
    for pattern, reply in ANSWERS.items():
        if re.search(pattern, asked) and not OF_THE_GAME.search(asked):
            if reply in ("yes", "no") and re.search(r"\b1\b.*\b0\b|\b0\b.*\b1\b", asked):
                return "1" if reply == "yes" else "0"
            return reply[0] if reply in ("yes", "no") and "yes" not in asked else reply
    return "1" if out_of_place and "slot" not in asked else None  # it does for a menu or a pause
