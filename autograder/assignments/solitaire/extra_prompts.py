"""Recognise prompts that are no part of the game, and answer them as a person would."""

import re
from functools import lru_cache

from .labels import LETTER, NUMBER

# The first pattern that fits the prompt gives the answer.
ANSWERS = {
    r"\b(again|another game|new game|replay)\b.*(\?|y\w*/n)": "no",
    r"\b(rules|instructions|help)\b.*(\?|y\w*/n)": "no",
    r"\b(sure|really|confirm|ready)\b|\by(es)?\W+(or )?no?\b": "yes",
    r"\bname\b": "Sam",
    r"how many (players|people)|number of players": "1",
    r"\b(press|hit|push|tap)\b.*\b(enter|return|key)\b|\benter\W* to\b": "",
}
OF_THE_GAME = re.compile(r"\b(slot|position|choice|choose|option|number)\b(?! of)|\b(2|10)\b")
OFFERS_1_AND_0 = re.compile(r"\b1\b.*\b0\b|\b0\b.*\b1\b")


def question(screen: str) -> str:
    """Return what the program asks, with each number masked so that prompts can be compared."""
    return NUMBER.sub("#", last_line(screen))


def last_line(screen: str) -> str:
    """Return the last line with words on it, since a bare `>` may stand below a question."""
    for line in reversed(screen.split("\n")):
        if LETTER.search(line):
            return line.strip()
    return ""


@lru_cache(1000)
def answer(line: str, out_of_place: bool = False) -> str | None:
    """Return what to type at an extra prompt, or None if it is a question of the game.

    `out_of_place` says that no question of the game can be due.
    """
    prompt = line.lower()[-200:]
    if not OF_THE_GAME.search(prompt):
        for pattern, reply in ANSWERS.items():
            if re.search(pattern, prompt):
                return _spelt_for(prompt, reply)
    if out_of_place and "slot" not in prompt:
        return "1"  # gets past a menu or a pause
    return None


def _spelt_for(prompt: str, reply: str) -> str:
    """Return a yes or a no in the form that the prompt offers: 1, y or yes."""
    if reply not in ("yes", "no"):
        return reply
    if OFFERS_1_AND_0.search(prompt):
        return "1" if reply == "yes" else "0"
    return reply if "yes" in prompt else reply[0]
