"""Read the written answers from the file's text, so that staff get them even if it can't run."""

import ast
import difflib
import re
import textwrap
import warnings
from collections.abc import Iterator

VARIABLES = {
    "Question 1": ["QUESTION_1_CHOICE", "QUESTION_1_REASON"],
    "Question 2": ["QUESTION_2_PAIRS"],
    "Question 5": ["QUESTION_5_CHANGES"],
}
NAMES = [name for names in VARIABLES.values() for name in names]
# Tests fill these two in.
PRINTOUT = "Question 4"
EXTRA_CREDIT = "Extra credit"
# A name, perhaps misspelt with spaces, before `=`, `+=` or `.append(`.
START = re.compile(r"^[ \t]*(\w+(?: \w+){0,2}) *(?::[^=\n]*)?(?:\+?=(?!=)|\.append(?=\())", re.M)
NEXT_PART = re.compile(r"^(def |class |if |# Question)", re.M)
MOST_LINES = 60
MOST_ASSIGNMENTS = 100


def answers(source: str) -> dict[str, str]:
    """Return the text under every heading, in the order of the questions."""
    texts: dict[str, list[str]] = {name: [] for name in NAMES}
    for name, code in _assignments(source):
        text = _in_words(code, name)
        if text:
            texts[name].append(text)
    found = {PRINTOUT: "(play_match printed nothing that could be shown)"}
    for heading, names in VARIABLES.items():
        parts = ["\n".join(texts[name]) or "(blank)" for name in names]
        found[heading] = ": ".join(parts)
    in_order = dict(sorted(found.items()))
    in_order[EXTRA_CREDIT] = "(not measured)"
    return in_order


def meant(name: str, indented: bool = False) -> str | None:
    """Return the answer that a variable's name stands for, however it is spelt."""
    word = name.upper().replace(" ", "_")
    close = difflib.get_close_matches(word, NAMES, n=1, cutoff=0.85 if indented else 0.75)
    if close:
        return close[0]
    if indented or not (name.isupper() or re.match(r"Q(UESTION)?_?\d", word)):
        return None
    for answer in NAMES:
        last_word = answer.rpartition("_")[2].rstrip("S")
        if last_word in word:
            return answer
    return None


def _assignments(source: str) -> Iterator[tuple[str, str]]:
    """Yield each answer's name, and the text from its `=` up to whatever comes next."""
    named: list[tuple[str, re.Match[str]]] = []
    for match in START.finditer(source):
        name = meant(match[1], indented=match[0][0].isspace())
        if name and len(named) < MOST_ASSIGNMENTS:
            named.append((name, match))
    ends = [match.start() for _, match in named[1:]] + [len(source)]
    for (name, match), end in zip(named, ends, strict=False):
        yield name, NEXT_PART.split(source[match.end() : end])[0].strip()


def _in_words(code: str, name: str) -> str:
    """Return what an answer's code says. If Python can't read it, return it as it was typed."""
    lines = code.split("\n")[:MOST_LINES]
    for count in range(1, len(lines) + 1):
        value = _parsed("\n".join(lines[:count]))
        if value:
            # Text that goes on below, without brackets round it, is still part of the answer.
            rest = [line.strip() for line in lines[count:] if line.strip()[:1] in ('"', "'")]
            return " ".join([_text(value, name == "QUESTION_2_PAIRS"), *rest]).strip()
    typed = [line for line in lines if line.strip() and not line.startswith("#")]
    return "\n".join([*typed[:1], textwrap.dedent("\n".join(typed[1:]))]).strip()


def _parsed(code: str) -> ast.expr | None:
    """Return the expression that the code is, or None if it isn't one."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(code[:5000], mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _text(value: ast.expr, is_table: bool) -> str:
    """Return an expression as plain text, with a line for each row of a table."""
    match value:
        case ast.Constant(str(text)):
            return text.strip()
        case ast.List(parts) | ast.Tuple(parts):
            between = " "
            if any(isinstance(part, ast.List | ast.Tuple) for part in parts):
                between = "\n"
            elif is_table:
                between = " / "
            texts = [_text(part, is_table) for part in parts]
            return between.join(text for text in texts if text)
    try:
        return ast.unparse(value)
    except RecursionError:
        return "(too long to show)"
