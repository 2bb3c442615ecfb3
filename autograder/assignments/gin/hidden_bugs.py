"""The bugs that `racko-kit audit gin` plants. Only that command imports this file.

Most bugs in the reference strategy only make it weaker, which rightly costs no points. So the
usual bugs go into questions 3 and 4, and the other questions get faults of their own.
"""

from collections.abc import Iterator

from autograder.api import Bug, KitError
from autograder.api import plant_bugs as usual_bugs

USUAL_BUGS_IN = ("build_game", "play_match", "play_set")
FAULTS = [
    ("question 1", 'CHOICE = "composition"', 'CHOICE = "inheritance"'),
    ("question 2", '("Player", "Strategy",', '("Strategy", "Player",'),
    ("question 2", '("Game", "Scorecard",', '("Game", "Deck",'),
    ("question 2", '("Deck", "Card",', '("Player", "Strategy",'),
    ("question 2", '("Deck", "Card",', '("Ruleset", "Deck",'),
    ("draw", "top is not None and ", ""),
    ("draw", 'return "deck"', "pass"),
    ("draw", 'return "discard"', "return top"),
    ("discard", "if not choices:", "if False:"),
    ("discard", "return super().discard(view)", "return view.just_taken"),
    ("discard", "return min(choices,", "min(choices,"),
    ("should_end_game", "(view.hand) == 0", "(view.hand) == 0 or None"),
]


def plant_bugs(source: str) -> Iterator[Bug]:
    """Yield the reference with each bug in turn."""
    yield from (bug for bug in usual_bugs(source) if bug.function in USUAL_BUGS_IN)
    for part, old, new in FAULTS:
        if old not in source:
            raise KitError(f"The reference no longer has `{old}`. Mend FAULTS in {__file__}.")
        line = source.partition(old)[0].count("\n") + 1
        yield Bug(line, part, f"`{old}` -> `{new}`", source.replace(old, new, 1))
