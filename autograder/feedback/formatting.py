"""Show values and screens in messages, at a length that can be read."""

import re
import sys
from typing import Any

CONTEXT_LINES = 6
MAX_LINE = 260
LEAD_IN = 40  # characters that are shown before the first difference between two long values
SCREEN_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc|\x0c")


def shown(value: Any) -> str:
    """Return a value as Python writes it, cut to a line or three.

    Example:
        raise Failure(f"It returned {shown(answer)}.")
    """
    return shortened(_repr(value))


def shown_apart(first: Any, second: Any) -> tuple[str, str]:
    """Return both values as text, cut if they must be, but never so that they look alike."""
    one, other = _repr(first), _repr(second)
    if one == other:
        return _with_type(first), _with_type(second)
    alike = len(common_start([one, other]))
    if alike > MAX_LINE - LEAD_IN // 2:
        one = "..." + one[alike - LEAD_IN :]
        other = "..." + other[alike - LEAD_IN :]
    return shortened(one), shortened(other)


def common_start(texts: list[str]) -> str:
    """Return the longest text that all of these start with."""
    first = min(texts, default="")
    last = max(texts, default="")
    for index, character in enumerate(first):
        if character != last[index]:
            return first[:index]
    return first


def shortened(text: str) -> str:
    """Return text of any length, cut to a line or three.

    Example:
        raise Failure(f"It printed {shortened(run.printed)}")
    """
    return text if len(text) <= MAX_LINE else text[: MAX_LINE - 3] + "..."


def plain(text: str) -> str:
    r"""Return text without the codes that clear or colour a screen.

    Example:
        assert plain("\x1b[31mred") == "red"
    """
    return SCREEN_CODE.sub("", text)


def numbered(screen: str, first: int, last: int) -> str:
    """Return lines `first` to `last` of a screen, each after its number. They count from 1."""
    first = max(first, 1)
    lines = screen.split("\n")[first - 1 : last]
    rows = [f"{number:>10} | {shortened(line)}" for number, line in enumerate(lines, first)]
    return "\n".join(row.rstrip() for row in rows)


def last_lines(screen: str, count: int = CONTEXT_LINES) -> str:
    r"""Return the end of a screen, with line numbers.

    Example:
        run.fail(f"It never says goodbye:\n{last_lines(run.printed, 3)}")
    """
    screen = screen.rstrip()
    if not screen:
        return ""
    last = screen.count("\n") + 1
    return numbered(screen, last - count + 1, last)


def side_by_side(yours: str, expected: str) -> str:
    """Return the student's line above the expected one, in the margin of `numbered`."""
    return f"{'yours':>10} | {yours}\n{'expected':>10} | {expected}"


def _with_type(value: Any) -> str:
    return f"{shown(value)} (a {type(value).__name__})"


def _repr(value: Any) -> str:
    try:
        return repr(value)
    except ValueError:  # By default Python refuses to write a number of over 4,300 digits.
        usual = sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(0)
        try:
            return repr(value)
        finally:
            sys.set_int_max_str_digits(usual)
