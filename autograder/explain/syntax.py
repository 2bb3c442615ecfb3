"""Explain a syntax error: the line, a caret and the cure."""

import io
import re
import sys
import tokenize
import unicodedata

from autograder.errors import Ungradable
from autograder.find.submission import Submission
from autograder.run.outcome import Outcome

LOOKALIKES = {
    **dict.fromkeys("\u201c\u201d\u201e", '"'),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u2013\u2014\u2212", "-"),
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2260": "!=",
}
PYTHON_2 = {
    r"(?:.*:\s*)?print\s+([^(\s=].*?),?\s*": r"print(\1)",
    r"except\s+(\w+)\s*,\s*(\w+)\s*:": r"except \1 as \2:",
    r"raise\s+(\w+)\s*,\s*(.+)": r"raise \1(\2)",
    r"(.*)<>(.*)": r"\1!=\2",
}
CURES = {
    "inconsistent use of tabs": "Tabs and spaces are mixed. Indent this block with spaces only.",
    "expected an indented block": "After a line that ends with a colon, indent the next line.",
    "unexpected indent": "This line is indented further than the one before. Line them up.",
    "unindent does not match": "This line doesn't line up with any line above it.",
    "expected ':'": "Put a colon at the end of this line.",
    "was never closed": "Add the closing bracket that goes with this one.",
    "unterminated": "Add the quotation mark that ends this text.",
    "Maybe you meant '=='": "To compare, write ==. One = assigns.",
    "f-string": (
        "Check the {braces}. Before Python 3.12, quotes inside them must be of the other kind "
        "than the quotes around the f-string."
    ),
    "too many": "The code is nested past Python's limit. Split it into simpler steps.",
    "": "Check this line, and the one before it, for a missing bracket, quote, comma or colon.",
}


def explain_syntax(outcome: Outcome, submission: Submission) -> Ungradable:
    file, number, _ = outcome.frames[-1]
    lines = submission.source(file).split("\n")
    line = lines[min(max(number, 1), len(lines)) - 1]
    column = max(0, min(outcome.column - 1, len(line)))
    mistake = "Indentation error" if outcome.error != "SyntaxError" else "Syntax error"
    cure = next(cure for sign, cure in CURES.items() if sign in outcome.detail)
    if odd := re.search(r"invalid.*character.*U\+([0-9A-F]+)", outcome.detail):
        character = chr(min(int(odd[1], 16), sys.maxunicode))
        mistake, cure = "A character that isn't Python", _retype(character)
        if line[column : column + 1] != character:
            column = max(line.find(character), 0)
    for old, new in PYTHON_2.items():
        if not odd and (match := re.fullmatch(old, line.strip()[:300])):
            mistake, cure = "Python 2", f"This is Python 2. In Python 3, write: {match.expand(new)}"
    start = max(len(line) - len(line.lstrip()), column - 60)
    caret = " " * max(0, column - start) + "^"
    excerpt = line[start : start + 120].replace("\t", " ")
    message = f"Python can't read {file}, line {number}: {outcome.detail}"
    return Ungradable(f"{message}\n    {excerpt}\n    {caret}\n{cure}", mistake)


def _retype(character: str) -> str:
    name = unicodedata.name(character, "an invisible one").lower()
    meant = LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    cure = "Delete it"
    if meant.isascii() and meant.isprintable():
        cure += f" and type a plain {'space' if meant == ' ' else meant}"
    source = "It often comes from copying out of a document or web page."
    return f"The character {character} ({name}) isn't part of Python. {cure}. {source}"


def too_new_lines(source: str) -> list[int]:
    """Lines with an f-string that this Python reads but Gradescope's 3.10 can't."""
    if sys.version_info < (3, 12) or not re.search(r"""f["'][^\n]*\{[^}\n]*["'\\]""", source):
        return []
    lines = []
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind = tokenize.tok_name[token.type]
        nested = quotes and kind in ("STRING", "FSTRING_START")
        if nested and any(sign in token.string for sign in [*quotes, "\\"]):
            lines.append(token.start[0])
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
        elif kind == "FSTRING_END":
            quotes.pop()
    return lines
