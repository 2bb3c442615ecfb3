"""Rewrite a statement that Python can't read. A rewrite is offered only if it compiles."""

import difflib
import re
import unicodedata
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from autograder.course.source_scan import scan
from autograder.feedback.broken_source import MAX_EXCERPT, compiles, first_word

PYTHON_2 = "This is Python 2."
HEADER = r"(?:if|elif|else|while|for|def|class|try|except|finally|with)\b"
KEYWORDS = "if|elif|else|while|for|def|class|try|except|return|import|from|raise|and|or|not|in"
# What a word processor or another keyboard puts in place of Python's characters.
LOOKALIKES = {
    **dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb\u2033", '"'),
    **dict.fromkeys("\u2018\u2019\u00b4\u2032", "'"),
    **dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u3008\u300a\u2039\u27e8", "<"),
    **dict.fromkeys("\u3009\u300b\u203a\u27e9", ">"),
    **dict(zip("\u3010\u3011\u3001\u3002\u00d7\u00f7", "[],.*/", strict=True)),
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2260": "!=",
    "\u2192": "->",
}


class Fix(NamedTuple):
    """A replacement that may mend a statement, and the reason to give the student."""

    pattern: str  # is looked for outside strings and comments
    instead: str  # {1} is the first group
    why: str


FIXES = [
    Fix(r"""\bprint\b\s*([\w"'\[].*?)\s*,$""", 'print({1}, end=" ")', PYTHON_2),
    Fix(r"""\bprint\b\s*([\w"'\[].*?)(?=$|;)""", "print({1})", PYTHON_2),
    Fix(r"^except\s+(\w+|\(.*\))\s*,\s*([a-z_]\w*)\s*:", "except {1} as {2}:", PYTHON_2),
    Fix(r"^raise\s+(\w+)\s*,\s*(.+)", "raise {1}({2})", PYTHON_2),
    Fix(r"<>", "!=", PYTHON_2),
    Fix(r"^(?:else\s*if|elsif)\b", "elif", "In Python, else if is spelt elif."),
    Fix(r"^else\s+(?!if\b)([^:]+)$", "else: {1}", "A colon must follow `else`."),
    Fix(r"^else\s+(?!if\b)([^:]+):?", "elif {1}:", "`else` takes no condition. `elif` does."),
    Fix(r"^elif\s*:", "else:", "`elif` needs a condition, but `else` doesn't."),
    Fix(r":\s*:$", ":", "One colon is enough."),
    Fix(r"^(for\s+\w+)\s+(?!in\b)(?:of\s+)?", "{1} in ", "A `for` loop needs the word `in`."),
    Fix(r"^catch\b", "except", "In Python, catch is spelt except."),
    Fix(r"\s*&&\s*", " and ", "In Python, && is spelt and."),
    Fix(r"\s*\|\|\s*", " or ", "In Python, || is spelt or."),
    Fix(r"=!", "!=", "The ! comes before the =."),
    Fix(r"(?<![=\w)\]])!(?!=)", "not ", "In Python, ! is spelt not."),
    Fix(r"=([<>])", "{1}=", "The = comes second in <= and >=."),
    Fix(r"([=!]=)=", "{1}", "Python compares with == and !=."),
    Fix(r"^([\w.]+ *=) +=", "{1}", "One = is enough to assign."),
    Fix(r"([<>=!]) +=", "{1}=", "No space may stand inside <=, >=, == or !=."),
    Fix(r"\bis\s+((?:not\s+)?in)\b", "{1}", "Python has `in` and `not in`, with no `is`."),
    Fix(r"\bnot\s*==?", "!=", "In Python, not equal is spelt !=."),
    Fix(r"\s*([+-])\1;?$", " {1}= 1", "Python has no ++ or --."),
    Fix(r"(?<![=!<>:+*/%-])=(?![=<>!])", "==", "To compare, write ==. One = assigns."),
    Fix(r"^//\s*(.*)", "# {1}", "A comment starts with # in Python."),
    Fix(r"^(?:>>>|\.\.\.)\s+", "", "The prompt of Python's shell was pasted in with the code."),
    Fix(rf"(?i)\b(?:{KEYWORDS})\b", "{lower}", "Python's own words are in small letters."),
    Fix(r"^(?:int|str|float|bool|var|let|const)\s+(?=\w+\s*=)", "", "Delete the first word."),
    Fix(r"^(?:function\s+|define\s+)?(\w+\(.*\).*:)$", "def {1}", "A function starts with def."),
    Fix(r"^(def\s+\w+)\s*:$", "{1}():", "Brackets must follow a function's name."),
    Fix(r"^(?!def|for)(.*[\w)\]]):$", "{1}", "This line starts no block, so it takes no colon."),
    Fix(rf"^({HEADER}.*?)\s*(?:[{{;]|\bthen|\bdo)$", "{1}:", "This line must end with a colon."),
    Fix(rf"^({HEADER}.*(?<![:;{{]))$", "{1}:", "Put a colon at the end of this line."),
]


def fix_statement(text: str, fits: Callable[[str], bool]) -> tuple[str, list[str]] | None:
    """Return a statement after one or two fixes, and their reasons, or None if none will do.

    `fits` says whether a rewritten statement suits its place in the file.
    """
    if len(text) > MAX_EXCERPT or compiles(text):
        return None
    candidates = [fix for fix in FIXES + _spelling_fixes(text) if _apply(fix, text) != text]
    for fixes in [*combinations(candidates, 1), *combinations(candidates, 2)]:
        fixed = text
        for fix in fixes:
            fixed = _apply(fix, fixed)
        is_comment = fixed.startswith("#") and "\n" not in fixed
        if is_comment or (compiles(fixed) and fits(fixed)):
            return fixed, [fix.why for fix in fixes]
    return None


def plain_form(character: str) -> str:
    """Return what to type in place of a character that isn't Python, or "" if none is like it."""
    if character.isdigit():  # x squared is not x2
        return ""
    meant = LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return meant if meant.isascii() and meant.isprintable() else ""


def with_other_quotes(text: str) -> str:
    """Return the text with the other kind of quotes inside each f-string that needs Python 3.12."""
    for token in scan(text).tokens:
        if token.needs_3_12:
            quote = text[token.end - 1]
            other_quote = "'" if quote == '"' else '"'
            start = text.index(quote, token.start) + 1
            end = token.end - 1
            text = text[:start] + text[start:end].replace(quote, other_quote) + text[end:]
    return text


def _spelling_fixes(text: str) -> list[Fix]:
    """Return a fix for a first word that is nearly a keyword."""
    word = first_word(text)
    return [
        Fix(r"^\w+", meant, f"If `{word}` is meant to be `{meant}`, correct its spelling.")
        for meant in difflib.get_close_matches(word, KEYWORDS.split("|"), n=1, cutoff=0.75)
    ]


def _apply(fix: Fix, text: str) -> str:
    """Return the text with every match replaced, apart from those in strings and comments."""
    masked = scan(text).masked
    for match in reversed(list(re.finditer(fix.pattern, masked, re.DOTALL))):
        if fix.instead == "==" and not _is_in_condition(masked[: match.start()]):
            continue
        groups = [text[match.start(n) : match.end(n)] for n in range(match.re.groups + 1)]
        replacement = fix.instead.format(*groups, lower=groups[0].lower())
        text = text[: match.start()] + replacement + text[match.end() :]
    return text


def _is_in_condition(before: str) -> bool:
    """Return whether an = after this code is in a condition, unlike the one in `sep=x`."""
    word = first_word(before)
    if word not in ("if", "elif", "while", "assert"):
        return False
    condition = before.removeprefix(word)
    follows_keyword_argument = re.search(r"(\w\(|,)\s*\w+\s*$", condition)
    follows_colon = re.search(r":[^\]]*$", condition)
    return not follows_keyword_argument and not follows_colon
