"""The first difference between two dialogues."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue
from autograder.student.compare_dialogues import first_difference

GOLDEN = "Rack: [5, 12]\nWant it? <yes>\nRack-O! You win\n"


def difference(actual, expected=GOLDEN, **rules):
    found = first_difference(Dialogue.parse(expected), Dialogue.parse(actual), Output(**rules))
    return found and found.in_words()


@pytest.mark.parametrize(
    ("actual", "words"),
    [
        ("\n  Rack:[5,12 ]\r\n\nWant   it?\n<yes>\nRack-O!\tYou\nwin", None),
        (GOLDEN.replace("Rack:", "rack:"), "line 1 of the output: `rack` should be `Rack`"),
        (GOLDEN.replace("12", "1 2"), "line 1 of the output: `1` should be `12`"),
        (GOLDEN.replace("12", "12.0"), "line 1 of the output: `12.0` should be `12`"),
        (GOLDEN.replace("You win", "Youwin"), "line 3 of the output: `Youwin` should be `You`"),
        (GOLDEN.replace(":", ""), "line 1 of the output: `:` is missing before `[`"),
        (GOLDEN.replace("You", "You all"), "line 3 of the output: `all` shouldn't be there"),
        (GOLDEN.replace("!", "."), "line 3 of the output: `.` should be `!`"),
        (
            GOLDEN.replace(" win", ""),
            "line 4 of the output: it stops here, but it should go on to print `win`",
        ),
        (GOLDEN + "Bye", "line 4 of the output: it prints `Bye` where it should be finished"),
        (
            GOLDEN.replace("<yes>", ""),
            "line 3 of the output: it prints `Rack-O` where it should wait for input",
        ),
    ],
)
def test_words_must_match_and_spacing_need_not(actual, words):
    assert difference(actual) == words


def test_exact_matching_minds_spaces_but_still_takes_the_other_wording():
    assert (
        difference(GOLDEN.replace(", ", ","), match="exact")
        == "line 1 of the output: a space is missing before `12`"
    )
    other = GOLDEN.replace("Want it", "Take it")
    assert difference(other, match="exact", also_accept={"Take it": "Want it"}) is None


words = st.lists(st.from_regex(r"[A-Za-z0-9]{1,4}|[][,:?]", fullmatch=True), min_size=1, max_size=9)


@given(words, st.data())
def test_any_spacing_matches_and_any_changed_word_does_not(tokens, data):
    gaps = st.sampled_from([" ", "  ", "\n", "\t", " \r\n\n"])
    respaced = "".join(token + data.draw(gaps) for token in tokens)
    assert difference(respaced, " ".join(tokens)) is None
    changed = list(tokens)
    changed[data.draw(st.integers(0, len(tokens) - 1))] = "WRONG"
    assert "`WRONG` should" in difference(" ".join(changed), " ".join(tokens))
