"""Find the strings and comments in source that may not compile.

The tokenize module won't do: it gives up at the first error, and differs between Pythons.
"""

import re
from functools import lru_cache
from typing import NamedTuple

MAX_F_STRING_LENGTH = 2000
MAX_F_STRING_DEPTH = 6
# A comment, or the start of a string.
OPENING = re.compile(r"""#.*|(?:\b(?P<prefix>[a-zA-Z]{1,2}))?(?P<quote>"{3}|'{3}|"|')""")
# By its opening quote: the rest of a string, and the closing quote if there is one.
REST_OF_STRING = {
    '"': re.compile(r'(?:\\.|[^\\\n"])*(")?', re.DOTALL),
    "'": re.compile(r"(?:\\.|[^\\\n'])*(')?", re.DOTALL),
    '"""': re.compile(r'(?:\\.|(?!""")[^\\])*(""")?', re.DOTALL),
    "'''": re.compile(r"(?:\\.|(?!''')[^\\])*(''')?", re.DOTALL),
}


class Token(NamedTuple):
    """A string, with its prefix and quotes, or a comment. It is `source[start:end]`."""

    start: int
    end: int
    quote: str = ""  # empty for a comment
    is_closed: bool = True
    needs_3_12: bool = False  # an f-string that only Python 3.12 and later can read


class Scan(NamedTuple):
    """A source's strings and comments, and its code without them."""

    tokens: list[Token]
    masked: str  # as long as the source, with _ for text in quotes and spaces for comments


@lru_cache(maxsize=16)
def scan(source: str) -> Scan:
    """Return the strings and comments of a source, in order."""
    tokens = []
    masked = []
    position = 0
    while opening := OPENING.search(source, position):
        token = _token_at(source, opening)
        tokens.append(token)
        masked.append(source[position : token.start])
        if token.quote:
            closing = token.quote if token.is_closed else ""
            masked.append(opening[0] + "_" * (token.end - opening.end() - len(closing)) + closing)
        else:
            masked.append(" " * len(opening[0]))
        position = token.end
    masked.append(source[position:])
    return Scan(tokens, "".join(masked))


def _token_at(source: str, opening: re.Match[str]) -> Token:
    """Read a token by the rules before Python 3.12, unless only the later ones make sense of it."""
    token = _old_token_at(source, opening)
    if _is_f_string(opening):
        return _f_string_at(source, opening, opening.end() + MAX_F_STRING_LENGTH, depth=0) or token
    return token


def _old_token_at(source: str, opening: re.Match[str]) -> Token:
    """Read a token by the rules before Python 3.12, when an f-string ended like any string."""
    quote = opening["quote"]
    if not quote:
        return Token(*opening.span())
    rest = REST_OF_STRING[quote].match(source, opening.end())
    assert rest
    return Token(opening.start(), rest.end(), quote, is_closed=bool(rest[1]))


def _is_f_string(opening: re.Match[str]) -> bool:
    """Return whether the string has {fields}, as a t-string does too."""
    return (opening["prefix"] or "").lower().strip("r") in ("f", "t")


def _f_string_at(source: str, opening: re.Match[str], limit: int, depth: int) -> Token | None:
    """Read an f-string by Python 3.12's rules. Return None if it breaks them before `limit`."""
    if depth >= MAX_F_STRING_DEPTH:
        return None
    quote = opening["quote"]
    position = opening.end()
    needs_3_12 = False
    brackets: list[str] = []  # those that are open, with ":" for a format such as {x:>5}
    while position < min(limit, len(source)):
        in_text = not brackets or brackets[-1] == ":"
        if in_text and source.startswith(quote, position):
            if brackets:
                return None
            end = position + len(quote)
            needs_3_12 = needs_3_12 or end != _old_token_at(source, opening).end
            return Token(opening.start(), end, quote, needs_3_12=needs_3_12)
        if in_text:
            if source[position] == "\n" and len(quote) == 1:
                return None
            position += _step_in_text(source[position : position + 2], brackets)
        elif inner_opening := OPENING.match(source, position):
            inner = _token_in_field(source, inner_opening, limit, depth)
            if inner is None:
                return None
            needs_3_12 = needs_3_12 or inner.needs_3_12
            position = inner.end
        elif _step_in_field(source[position], brackets):
            position += 1
        else:
            return None
    return None


def _step_in_text(pair: str, brackets: list[str]) -> int:
    """Follow the braces in an f-string's text. Return how many of two characters to pass."""
    if pair[0] == "\\" and pair[1:] not in "{}":
        return 2
    if pair == "{{" and not brackets:
        return 2
    if pair[0] == "{":
        brackets.append("{")
    elif pair[0] == "}" and brackets:
        brackets.pop()
    return 1


def _step_in_field(character: str, brackets: list[str]) -> bool:
    """Follow the brackets in an f-string's code. Return whether they still match."""
    if character in "([{":
        brackets.append(character)
    elif character in ")]}":
        return brackets.pop() + character in ("()", "[]", "{}")
    elif character == ":" and brackets[-1] == "{" and set(brackets[:-1]) <= {":"}:
        brackets[-1] = ":"
    return True


def _token_in_field(source: str, opening: re.Match[str], limit: int, depth: int) -> Token | None:
    """Read a string or comment inside an f-string's braces. Return None if it has no end."""
    if _is_f_string(opening):
        token = _f_string_at(source, opening, limit, depth + 1)
    else:
        token = _old_token_at(source, opening)
    if token is None or not token.is_closed:
        return None
    if not token.quote or "\\" in source[token.start : token.end]:
        return token._replace(needs_3_12=True)
    return token
