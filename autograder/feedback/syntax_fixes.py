"""Rewrite a statement that Python can't read. A rewrite is offered only if it compiles."""

import difflib
import re
import unicodedata
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from autograder.feedback.broken_source import MAX_EXCERPT, compiles, scan

PYTHON_2 = "This is Python 2."
HEADER = r"(?:if|elif|else|while|for|def|class|try|except|finally|with)\b"
KEYWORDS = "if|elif|else|while|for|def|class|try|except|return|import|from|raise|and|or|not|in"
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


class Repair(NamedTuple):
    pattern: str  # is looked for outside strings and comments
    instead: str  # {1} is the first group
    why: str


REPAIRS = [
    Repair(r"""\bprint\b\s*([\w"'\[].*?)\s*,$""", 'print({1}, end=" ")', PYTHON_2),
    Repair(r"""\bprint\b\s*([\w"'\[].*?)(?=$|;)""", "print({1})", PYTHON_2),
    Repair(r"^except\s+(\w+|\(.*\))\s*,\s*([a-z_]\w*)\s*:", "except {1} as {2}:", PYTHON_2),
    Repair(r"^raise\s+(\w+)\s*,\s*(.+)", "raise {1}({2})", PYTHON_2),
    Repair(r"<>", "!=", PYTHON_2),
    Repair(r"^(?:else\s*if|elsif)\b", "elif", "In Python, else if is spelt elif."),
    Repair(r"^else\s+(?!if\b)([^:]+)$", "else: {1}", "A colon must follow `else`."),
    Repair(r"^else\s+(?!if\b)([^:]+):?", "elif {1}:", "`else` takes no condition. `elif` does."),
    Repair(r"^elif\s*:", "else:", "`elif` needs a condition, but `else` doesn't."),
    Repair(r":\s*:$", ":", "One colon is enough."),
    Repair(r"^(for\s+\w+)\s+(?!in\b)(?:of\s+)?", "{1} in ", "A `for` loop needs the word `in`."),
    Repair(r"^catch\b", "except", "In Python, catch is spelt except."),
    Repair(r"\s*&&\s*", " and ", "In Python, && is spelt and."),
    Repair(r"\s*\|\|\s*", " or ", "In Python, || is spelt or."),
    Repair(r"=!", "!=", "The ! comes before the =."),
    Repair(r"(?<![=\w)\]])!(?!=)", "not ", "In Python, ! is spelt not."),
    Repair(r"=([<>])", "{1}=", "The = comes second in <= and >=."),
    Repair(r"([=!]=)=", "{1}", "Python compares with == and !=."),
    Repair(r"^([\w.]+ *=) +=", "{1}", "One = is enough to assign."),
    Repair(r"([<>=!]) +=", "{1}=", "No space may stand inside <=, >=, == or !=."),
    Repair(r"\bis\s+((?:not\s+)?in)\b", "{1}", "Python has `in` and `not in`, with no `is`."),
    Repair(r"\bnot\s*==?", "!=", "In Python, not equal is spelt !=."),
    Repair(r"\s*([+-])\1;?$", " {1}= 1", "Python has no ++ or --."),
    Repair(r"(?<![=!<>:+*/%-])=(?![=<>!])", "==", "To compare, write ==. One = assigns."),
    Repair(r"^//\s*(.*)", "# {1}", "A comment starts with # in Python."),
    Repair(r"^(?:>>>|\.\.\.)\s+", "", "The prompt of Python's shell was pasted in with the code."),
    Repair(rf"(?i)\b(?:{KEYWORDS})\b", "{lower}", "Python's own words are in small letters."),
    Repair(r"^(?:int|str|float|bool|var|let|const)\s+(?=\w+\s*=)", "", "Delete the first word."),
    Repair(r"^(?:function\s+|define\s+)?(\w+\(.*\).*:)$", "def {1}", "A function starts with def."),
    Repair(r"^(def\s+\w+)\s*:$", "{1}():", "Brackets must follow a function's name."),
    Repair(r"^(?!def|for)(.*[\w)\]]):$", "{1}", "This line starts no block, so it takes no colon."),
    Repair(rf"^({HEADER}.*?)\s*(?:[{{;]|\bthen|\bdo)$", "{1}:", "This line must end with a colon."),
    Repair(rf"^({HEADER}.*(?<![:;{{]))$", "{1}:", "Put a colon at the end of this line."),
]


def repaired(text: str, fits: Callable[[str], bool]) -> tuple[str, list[str]] | None:
    """The statement after one or two repairs, and the reasons. `fits` judges it in its place."""
    if len(text) > MAX_EXCERPT or compiles(text):
        return None
    word = re.split(r"\W", text, maxsplit=1)[0]
    spellings = [
        Repair(r"^\w+", meant, f"If `{word}` is meant to be `{meant}`, correct its spelling.")
        for meant in difflib.get_close_matches(word, KEYWORDS.split("|"), n=1, cutoff=0.75)
    ]
    fitting = [repair for repair in REPAIRS + spellings if _applied(repair, text) != text]
    for chosen in [*combinations(fitting, 1), *combinations(fitting, 2)]:
        new = text
        for repair in chosen:
            new = _applied(repair, new)
        if (compiles(new) and fits(new)) or (new.startswith("#") and "\n" not in new):
            return new, [repair.why for repair in chosen]
    return None


def plain_form(character: str) -> str:
    """What to type in place of a character that isn't Python, or "" if nothing is like it."""
    meant = LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    is_digit = character.isdigit()  # x squared is not x2
    return meant if meant.isascii() and meant.isprintable() and not is_digit else ""


def with_other_quotes(text: str) -> str:
    """Each f-string that needs Python 3.12, with the other kind of quotes inside it."""
    for start, end in scan(text).newer:
        quote = text[end - 1]
        inside = slice(text.index(quote, start) + 1, end - 1)
        other = text[inside].replace(quote, "'" if quote == '"' else '"')
        text = text[: inside.start] + other + text[inside.stop :]
    return text


def _applied(repair: Repair, text: str) -> str:
    masked = scan(text).masked
    matches = list(re.finditer(repair.pattern, masked, re.DOTALL))
    if repair.instead == "==":  # only in a condition, and not for an argument such as end=""
        is_test = re.match(r"(if|elif|while|assert)\b", masked)
        matches = [m for m in matches if is_test and not _in_call(masked[: m.start()])]
    for match in reversed(matches):
        groups = [text[slice(*match.span(n))] for n in range(match.re.groups + 1)]
        new = repair.instead.format(*groups, lower=groups[0].lower())
        text = text[: match.start()] + new + text[match.end() :]
    return text


def _in_call(before: str) -> bool:
    """Whether what follows is an argument's value, or comes after the condition's colon."""
    return bool(re.search(r"(\w\(|,)\s*\w+\s*$|:[^\]]*$", re.sub(r"^\w+", "", before)))
