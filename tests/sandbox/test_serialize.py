"""Values on their way between processes."""

import json
from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import Packer, pack, unpack
from autograder.sandbox.outcome import read_outcome
from autograder.student.compare_values import same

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


def test_a_nested_dictionary_can_be_unpacked_wherever_it_is_cut_off():
    tree = None
    for _ in range(60):
        tree = {"value": 0, "left": None, "right": tree}
    for allowance in [*range(4, 60), 10_000]:
        assert unpack(Packer(allowance).pack(tree))["value"] == 0
