"""Read text however an editor saved it."""

import ast
import codecs
import re
import warnings
from pathlib import Path

from autograder.errors import KitError

MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def decode(data: bytes) -> str:
    """The text in `data`, with plain line ends and no byte order mark."""
    text = data.decode(_encoding(data), errors="replace")
    # Ctrl-Z is how DOS tools end a file.
    return re.sub("\r\r\n|\r\n?", "\n", text.lstrip("\ufeff")).rstrip("\x1a")


def read_text(path: Path) -> str:
    return decode(path.read_bytes())


def parse(source: str, path: Path | str) -> ast.Module:
    """For the course's own Python files. `path` is named if there is a syntax error."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        raise KitError(f"Mend line {error.lineno or 1} of {path}: {error.msg}.") from None
    except ValueError:
        raise KitError(f"{path} is not Python. Save it as plain text.") from None


def _encoding(data: bytes) -> str:
    for mark, name in MARKS:
        if data.startswith(mark):
            return name
    # UTF-16 without a mark: in mostly ASCII text, every other byte is zero.
    if data[1::2].count(0) > len(data) / 4:
        return "utf-16-le"
    if data[::2].count(0) > len(data) / 4:
        return "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
