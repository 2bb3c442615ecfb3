"""deal_initial_hands may return its two racks as a tuple or as a list."""

from autograder.api import Call


def expect_deal(call: Call, human: list[int], computer: list[int]) -> None:
    """Check the two racks that a call of deal_initial_hands returned."""
    as_list = type(call.outcome.value) is list and len(call.outcome.value) == 2
    call.expect_returned([human, computer] if as_list else (human, computer))
