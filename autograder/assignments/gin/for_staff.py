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
PRINTOUT, EXTRA_CREDIT = "Question 4", "Extra credit"  # tests fill these in
START = re.compile(r"^[ \t]*(\w+(?: \w+){0,2}) *(?::[^=\n]*)?(?:\+?=(?!=)|\.append(?=\())", re.M)
NEXT_PART = re.compile(r"^(def |class |if |# Question)", re.M)
MOST_LINES = 60


def answers(source: str) -> dict[str, str]:
    """Every heading is always there, in the order of the questions."""
    texts: dict[str, list[str]] = {name: [] for name in NAMES}
    for name, code in _assignments(source):
        texts[name] += filter(None, [_in_words(code, name)])
    found = {
        heading: ": ".join("\n".join(texts[name]) or "(blank)" for name in names)
        for heading, names in VARIABLES.items()
    }
    found[PRINTOUT] = "(play_match printed nothing that could be shown)"
    return {**dict(sorted(found.items())), EXTRA_CREDIT: "(not measured)"}


def meant(name: str, indented: bool = False) -> str | None:
    """The answer that a variable's name stands for, however it is spelt."""
    word = name.upper().replace(" ", "_")
    if close := difflib.get_close_matches(word, NAMES, n=1, cutoff=0.85 if indented else 0.75):
        return close[0]
    if indented or not (name.isupper() or re.match(r"Q(UESTION)?_?\d", word)):
        return None
    return next((each for each in NAMES if each.rpartition("_")[2].rstrip("S") in word), None)


def _assignments(source: str) -> Iterator[tuple[str, str]]:
    """Each answer's name, and the text from its `=` up to whatever comes next."""
    starts = [(meant(m[1], m[0][0].isspace()), m) for m in START.finditer(source)]
    named = [(name, match) for name, match in starts if name][:100]
    ends = [match.start() for _, match in named[1:]] + [len(source)]
    for (name, match), end in zip(named, ends, strict=False):
        yield name, NEXT_PART.split(source[match.end() : end])[0].strip()


def _in_words(code: str, name: str) -> str:
    """What it says. Code that Python can't read is shown as it was typed."""
    lines = code.split("\n")[:MOST_LINES]
    for count in range(1, len(lines) + 1):
        if value := _parsed("\n".join(lines[:count])):
            # Text that goes on below, without brackets round it, is still part of the answer.
            rest = [line.strip() for line in lines[count:] if line.strip()[:1] in ('"', "'")]
            return " ".join([_text(value, name == "QUESTION_2_PAIRS"), *rest]).strip()
    typed = [line for line in lines if line.strip() and not line.startswith("#")]
    return "\n".join([*typed[:1], textwrap.dedent("\n".join(typed[1:]))]).strip()


def _parsed(code: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(code[:5000], mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _text(value: ast.expr, is_table: bool) -> str:
    match value:
        case ast.Constant(str(text)):
            return text.strip()
        case ast.List(parts) | ast.Tuple(parts):
            has_rows = any(isinstance(part, ast.List | ast.Tuple) for part in parts)
            between = "\n" if has_rows else " / " if is_table else " "
            return between.join(filter(None, (_text(part, is_table) for part in parts)))
    try:
        return ast.unparse(value)
    except RecursionError:
        return "(too long to show)"
