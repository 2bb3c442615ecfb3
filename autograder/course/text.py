"""Read text however an editor saved it."""

import ast
import codecs
import contextlib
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
# As in Python itself: in a comment on the first line, or on the second after a comment or nothing.
DECLARATION = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)", re.A)
SLOW_CODECS = ("idna", "punycode")


def decode(data: bytes) -> str:
    """The text in `data`, with plain line ends and no byte order mark."""
    return _tidied(data.decode(_encoding(data), errors="replace"))


def decode_python(data: bytes) -> str:
    """Like `decode`, but heeds an encoding comment, and rewrites that for saving as UTF-8."""
    text = decode(data)
    declared = DECLARATION.match(text)
    if not declared:
        return text
    # Where the comment is plainly wrong, Python would refuse the file. The guess stands then.
    with contextlib.suppress(LookupError, ValueError):
        if codecs.lookup(declared[2]).name not in SLOW_CODECS:
            as_declared = _tidied(data.decode(declared[2]).encode().decode())
            text = as_declared if DECLARATION.match(as_declared) else text
    return DECLARATION.sub(r"\1utf-8", text)


def read_text(path: Path) -> str:
    return (decode_python if path.suffix == ".py" else decode)(path.read_bytes())


def as_run(path: Path) -> bytes:
    """A file as a case gets it: Python as UTF-8, and any other as it is."""
    return read_text(path).encode() if path.suffix == ".py" else path.read_bytes()


def _tidied(text: str) -> str:
    # Ctrl-Z is how DOS tools end a file.
    return re.sub("\r\r\n|\r\n?", "\n", text.lstrip("\ufeff")).rstrip("\x1a")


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
