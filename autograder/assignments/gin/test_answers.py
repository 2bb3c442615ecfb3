"""Questions 1 and 2: are they answered in the right form? Hidden tests check what they say."""

import my_gin
from gradescope_utils.autograder_utils.decorators import number, weight

from autograder.api import Failure, shown

from .answers import choice_of, class_named, expect_sentence, pairs_of, written


def malformed(message):
    return Failure(message, "Answer malformed", symptom=message)


@number("1.1")
@weight(4)
def test_question_1():
    """Question 1 is filled in"""
    choice, reason = choice_of(my_gin), written(my_gin, "QUESTION_1_REASON")
    options = '"composition" or "inheritance"'
    expect_sentence(written(my_gin, "QUESTION_1_CHOICE"), "QUESTION_1_CHOICE", options)
    if choice not in ("composition", "inheritance"):
        raise malformed(f"QUESTION_1_CHOICE is {shown(choice)}. It must be just {options}.")
    expect_sentence(reason, "QUESTION_1_REASON", "how you can tell")


@number("2.1")
@weight(6)
def test_question_2():
    """Question 2 is filled in, with three different pairs of gin.py's classes"""
    pairs, named = pairs_of(my_gin), []
    if len(pairs) > 3:
        print("QUESTION_2_PAIRS has more than three lines. Only the first three count.")
    for line, pair in enumerate(pairs[:3], 1):
        where = f"Pair {line} of QUESTION_2_PAIRS"
        if not isinstance(pair, list) or len(pair) != 3:
            form = '("Owner", "Part", "A sentence.")'
            raise malformed(f"{where} is {shown(pair)}. It needs three texts: {form}")
        for name in pair[:2]:
            if not class_named(name):
                cure = "Use a name that follows the word `class` there."
                raise malformed(f"{where} names {shown(name)}, which is no class in gin.py. {cure}")
        owner, part = map(class_named, pair[:2])
        if {owner, part} == {"Game", "Deck"}:
            raise malformed(f"{where} is Game and Deck, the example. Find another.")
        if (owner, part) in named:
            raise malformed(f"{where} repeats {owner} and {part}. Find another.")
        named.append((owner, part))
        expect_sentence(pair[2], f"The sentence of pair {line}", f"what the {part} is there for")
    if len(pairs) < 3:
        message = f"QUESTION_2_PAIRS has {len(pairs)} of its three pairs filled in."
        raise Failure(message, "Answer blank", "QUESTION_2_PAIRS")
