"""deal_initial_hands may return its two racks as a tuple or as a list."""

from autograder.api import Call


def expect_deal(call: Call, human: list[int], computer: list[int]) -> None:
    call.expect_returned([human, computer] if type(call.returned) is list else (human, computer))
