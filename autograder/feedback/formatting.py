"""Show values and screens in messages, at a length that can be read."""

import re
import sys
from itertools import zip_longest
from typing import Any

CONTEXT_LINES = 6
MAX_LINE = 260
SCREEN_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc|\x0c")


def shown(value: Any) -> str:
    """A value as Python writes it, cut to a line or three.

    Example:
        raise Failure(f"It returned {shown(answer)}.")
    """
    return shortened(_written(value))


def shown_apart(first: Any, second: Any) -> tuple[str, str]:
    """Both values, cut if they must be, but never so that they look alike."""
    one, other = _written(first), _written(second)
    if one == other:
        one, other = (f"{shown(v)} (a {type(v).__name__})" for v in (first, second))
        return one, other
    alike = next(i for i, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    if alike > MAX_LINE - 20:
        one, other = "..." + one[alike - 40 :], "..." + other[alike - 40 :]
    return shortened(one), shortened(other)


def shortened(text: str) -> str:
    """Text that may be of any length, cut to a line or three.

    Example:
        raise Failure(f"It printed {shortened(run.printed)}")
    """
    return text if len(text) <= MAX_LINE else text[: MAX_LINE - 3] + "..."


def plain(text: str) -> str:
    r"""Text without the codes that clear or colour a screen.

    Example:
        assert plain("\x1b[31mred") == "red"
    """
    return SCREEN_CODE.sub("", text)


def numbered(screen: str, first: int, last: int) -> str:
    """Lines `first` to `last` of a screen, counted from 1."""
    lines = screen.split("\n")[max(first, 1) - 1 : last]
    rows = [f"{n:>10} | {shortened(line)}" for n, line in enumerate(lines, max(first, 1))]
    return "\n".join(row.rstrip() for row in rows)


def last_lines(screen: str, count: int = CONTEXT_LINES) -> str:
    r"""The end of a screen, with line numbers.

    Example:
        run.fail(f"It never says goodbye:\n{last_lines(run.printed, 3)}")
    """
    screen = screen.rstrip()
    last = screen.count("\n") + 1
    return numbered(screen, last - count + 1, last) if screen else ""


def _written(value: Any) -> str:
    try:
        return repr(value)
    except ValueError:  # by default Python refuses to write a number of over 4,300 digits
        usual = sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(0)
        try:
            return repr(value)
        finally:
            sys.set_int_max_str_digits(usual)
