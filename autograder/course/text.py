"""Turn a file's bytes into text, and the course's Python into syntax trees."""

import ast
import codecs
import json
import re
import warnings
from pathlib import Path

from autograder.errors import KitError

# What a file that isn't Unicode is taken to be. Its bytes can't settle that: on short texts,
# detectors mistake one old encoding for another. So whoever reads such a file tells the user.
LEGACY_ENCODING = "Windows-1252"
# As in Python itself: in a comment on the first line, or on the second after a comment or nothing.
CODING_COMMENT = re.compile(
    r"\A(?P<before>(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)(?P<encoding>[-\w.]+)",
    re.ASCII,
)
SLOW_CODECS = ("idna", "punycode")  # meant for host names, and quadratic on a whole file


def encoding_of(data: bytes) -> str:
    """Return the form of Unicode that `data` is in, or else LEGACY_ENCODING."""
    encoding = json.detect_encoding(data)  # UTF-8, 16 or 32, with or without a byte order mark
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return LEGACY_ENCODING
    return encoding


def decode(data: bytes) -> str:
    """Return the text in `data`, with plain line ends and no byte order mark."""
    return _normalized(data.decode(encoding_of(data), errors="replace"))


def decode_python(data: bytes) -> str:
    """Return Python source that is ready to be saved as UTF-8, heeding any coding comment."""
    text = _as_declared(data) or decode(data)
    return CODING_COMMENT.sub(r"\g<before>utf-8", text)


def is_guessed_python(data: bytes) -> bool:
    """Return whether `decode_python` has to assume LEGACY_ENCODING."""
    return encoding_of(data) == LEGACY_ENCODING and not _as_declared(data)


def read_text(path: Path) -> str:
    """Return the text of a file."""
    if path.suffix == ".py":
        return decode_python(path.read_bytes())
    return decode(path.read_bytes())


def as_run(path: Path) -> bytes:
    """Return a file as the sandbox gets it: Python as UTF-8, and any other as it is."""
    if path.suffix == ".py":
        return read_text(path).encode()
    return path.read_bytes()


def parse(source: str, path: Path | str) -> ast.Module:
    """Parse one of the course's own Python files. A KitError for bad syntax names `path`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        raise KitError(f"Mend line {error.lineno or 1} of {path}: {error.msg}.") from None
    except ValueError:
        raise KitError(f"{path} is not Python. Save it as plain text.") from None


def _as_declared(data: bytes) -> str:
    """Return source as its coding comment says, or "" if it has none or a plainly wrong one."""
    comment = CODING_COMMENT.match(decode(data))
    if not comment:
        return ""
    try:
        if codecs.lookup(comment["encoding"]).name in SLOW_CODECS:
            return ""
        text = _normalized(data.decode(comment["encoding"]))
        text.encode()  # fails on the lone surrogates that some codecs give
    except (LookupError, ValueError):
        return ""
    # Under a wrong encoding, not even the comment is still there.
    return text if CODING_COMMENT.match(text) else ""


def _normalized(text: str) -> str:
    """Return text with plain line ends, less a byte order mark and the Ctrl-Z that DOS adds."""
    return re.sub("\r\r\n|\r\n?", "\n", text.lstrip("\ufeff")).rstrip("\x1a")
