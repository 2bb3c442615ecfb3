"""Comparing output and values, and carrying values between processes."""

import json
from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue
from autograder.feedback.formatting import shown_apart
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import pack, unpack
from autograder.sandbox.outcome import read_outcome
from autograder.student.compare_dialogues import first_difference
from autograder.student.compare_values import same

GOLDEN = "Rack: [5, 12]\nWant it? <yes>\nRack-O! You win\n"


def difference(actual, expected=GOLDEN, **rules):
    found = first_difference(Dialogue.parse(expected), Dialogue.parse(actual), Output(**rules))
    return found and found.in_words()


@pytest.mark.parametrize(
    ("actual", "words"),
    [
        ("\n  Rack:[5,12 ]\r\n\nWant   it?\n<yes>\nRack-O!\tYou\nwin", None),
        (GOLDEN.replace("Rack:", "rack:"), "line 1: `rack` should be `Rack`"),
        (GOLDEN.replace("12", "1 2"), "line 1: `1` should be `12`"),
        (GOLDEN.replace("12", "12.0"), "line 1: `12.0` should be `12`"),
        (GOLDEN.replace("You win", "Youwin"), "line 3: `Youwin` should be `You`"),
        (GOLDEN.replace(":", ""), "line 1: `:` is missing before `[`"),
        (GOLDEN.replace("You", "You all"), "line 3: `all` shouldn't be there"),
        (GOLDEN.replace("!", "."), "line 3: `.` should be `!`"),
        (GOLDEN.replace(" win", ""), "line 4: it stops here, but it should go on to print `win`"),
        (GOLDEN + "Bye", "line 4: it prints `Bye` where it should be finished"),
        (GOLDEN.replace("<yes>", ""), "line 3: it prints `Rack-O` where it should wait for input"),
    ],
)
def test_words_must_match_and_spacing_need_not(actual, words):
    assert difference(actual) == words


def test_exact_matching_minds_spaces_but_still_takes_the_other_wording():
    assert (
        difference(GOLDEN.replace(", ", ","), match="exact")
        == "line 1: a space is missing before `12`"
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


@pytest.mark.parametrize("pair", [(True, 1), (4, 4.0), ([1], (1,)), ([[1]], [[True]]), (4, "4")])
def test_lookalike_values_differ(pair):
    assert not same(*pair)


def test_long_values_are_never_cut_to_look_alike():
    first, second = shown_apart([*range(500), 1], [*range(500), 2])
    assert (first[-4:], second[-4:]) == (", 1]", ", 2]")
    assert len(first) < 100


leaves = st.none() | st.booleans() | st.integers(-(10**30), 10**30) | st.text(max_size=5)
plain = st.recursive(
    leaves, lambda v: st.lists(v) | st.tuples(v, v) | st.dictionaries(leaves, v), max_leaves=12
)


def carried(value):
    return unpack(json.loads(json.dumps(pack(value))))


@given(plain)
def test_plain_data_crosses_unchanged(value):
    assert same(value, carried(value))


def test_a_subclass_crosses_as_what_it_holds():
    class Liar(int):
        def __eq__(self, other):
            return True

    assert not same(4, carried(Liar(5)))
    assert same((1, 2), carried(namedtuple("Racks", "human computer")(1, 2)))


@pytest.mark.parametrize(
    "value", [[0] * 10**6, "x" * 10**7, 10**200_000, [["x" * 9999] * 999] * 999], ids=type
)
def test_what_crosses_is_capped(value):
    assert len(json.dumps(pack(value))) < 6_000_000


json_values = st.recursive(
    leaves,
    lambda v: st.lists(v) | st.dictionaries(st.sampled_from(["tuple", "dict", "set", "x"]), v),
    max_leaves=6,
)
fields = st.sampled_from(["value", "args", "pieces", "frames", "used", "status", "cpu", "other"])


@given(st.dictionaries(fields, json_values), st.binary(max_size=9))
def test_no_message_from_student_code_topples_the_reader(message, noise):
    for line in (json.dumps({"ending": "returned", **message}).encode(), noise):
        outcome = read_outcome(line)
        assert isinstance(outcome.ending, Ending)
        assert isinstance(outcome.printed, str)
