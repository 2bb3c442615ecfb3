"""Compare values and dialogues, and say the first difference in words."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue

CONTEXT_LINES = 6
MAX_LINE = 260
ASK, END = "<asks>", "<ends>"  # no token of text can look like these
WORD = re.compile(r"\w+(?:[-']\w+|(?<=\d)\.\d+)*|\S")
EXACT = re.compile(r"\w+|.", re.DOTALL)
SCREEN_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc|\x0c")
SPOKEN = {" ": "a space", "\n": "a line break", "\t": "a tab", "\r": "a carriage return"}


def same(expected: Any, actual: Any) -> bool:
    """Equality without Python's leniency: 1 is not True, and 4.0 is not 4."""
    if type(expected) is type(actual) is list and {*map(type, expected), *map(type, actual)} <= {
        int
    }:
        return bool(expected == actual)  # the usual case, done quickly
    if type(expected) is not type(actual):
        return type(expected) is float and type(actual) is int and expected == actual
    if isinstance(expected, list | tuple):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, dict):
        return expected.keys() == actual.keys() and all(
            same(expected[k], actual[k]) for k in actual
        )
    return bool(expected == actual)


def shown(value: Any) -> str:
    return shortened(repr(value))


def shown_apart(first: Any, second: Any) -> tuple[str, str]:
    """Both values, cut if they must be, but never so that they look alike."""
    one, other = repr(first), repr(second)
    alike = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    alike = min(len(one), len(other)) if alike is None else alike
    if alike > MAX_LINE - 20:
        one, other = "..." + one[alike - 40 :], "..." + other[alike - 40 :]
    return shortened(one), shortened(other)


def shortened(text: str) -> str:
    return text if len(text) <= MAX_LINE else text[: MAX_LINE - 3] + "..."


def plain(text: str) -> str:
    """Text without the codes that clear or colour a screen."""
    return SCREEN_CODE.sub("", text)


def numbered(screen: str, first: int, last: int) -> str:
    """Lines `first` to `last` of a screen, counted from 1."""
    lines = screen.split("\n")[max(first, 1) - 1 : last]
    rows = [f"{n:>10} | {shortened(line)}" for n, line in enumerate(lines, max(first, 1))]
    return "\n".join(row.rstrip() for row in rows)


def last_lines(screen: str, count: int = CONTEXT_LINES) -> str:
    screen = screen.rstrip()
    last = screen.count("\n") + 1
    return numbered(screen, last - count + 1, last) if screen else ""


class Token(NamedTuple):
    text: str
    line: int  # on the screen, where typed input ends a line too


@dataclass(frozen=True)
class Difference:
    wanted: Token
    got: Token
    expected: Dialogue
    actual: Dialogue
    lines_read: int  # before the difference
    extra_prompt: str | None  # if this line asks for input where none is due
    gap: str  # "missing" or "extra" when the rest of the line is right

    @property
    def symptom(self) -> str:
        return re.sub(r"\d+", "0", f"{self.wanted.text} / {self.got.text}")

    def in_words(self) -> str:
        wanted, got = _spoken(self.wanted.text), _spoken(self.got.text)
        if self.extra_prompt is not None:
            instead = "be finished" if self.wanted.text == END else f"print {wanted}"
            where = f", at the prompt {_spoken(self.extra_prompt)}" if self.extra_prompt else ""
            words = f"it asks for more input{where}, but it should {instead}"
        elif self.got.text == ASK:
            words = f"it waits for input before it has printed {wanted}"
        elif self.got.text == END:
            instead = "ask for input" if self.wanted.text == ASK else f"go on to print {wanted}"
            words = f"it stops here, but it should {instead}"
        elif self.wanted.text in (ASK, END):
            instead = "wait for input" if self.wanted.text == ASK else "be finished"
            words = f"it prints {got} where it should {instead}"
        elif self.gap == "missing":
            words = f"{wanted} is missing before {got}"
        elif self.gap == "extra":
            words = f"{got} shouldn't be there"
        else:
            words = f"{got} should be {wanted}"
        return f"line {self.got.line}: {words}"

    def side_by_side(self) -> str:
        yours = "(nothing more)" if self.got.text == END else _line(self.actual, self.got)
        right = "(nothing more)" if self.wanted.text == END else _line(self.expected, self.wanted)
        return f"{'yours':>10} | {yours}\n{'expected':>10} | {right}"

    def describe(self) -> str:
        """The difference in words, below it the lines that lead up to it."""
        before = self.got.line - 1
        context = numbered(self.actual.screen(), before - CONTEXT_LINES + 1, before)
        return "\n".join(filter(None, [self.in_words(), context, self.side_by_side()]))


def first_difference(expected: Dialogue, actual: Dialogue, rules: Output) -> Difference | None:
    """After the line that must be refused, what is printed is free."""
    if expected.pieces == actual.pieces:
        return None
    wanted_tokens, got_tokens = _tokens(expected, rules), _tokens(actual, rules)
    asked = 0
    for index, (wanted, got) in enumerate(zip(wanted_tokens, got_tokens, strict=False)):
        if expected.refused and asked == expected.reads:
            break
        if wanted.text != got.text:
            right = [token.text for token in wanted_tokens[index:] if token.line == wanted.line]
            theirs = [token.text for token in got_tokens[index:] if token.line == got.line]
            extra = ASK in theirs and ASK not in right
            prompt = actual.pieces[asked].rpartition("\n")[2].strip() if extra else None
            gap = "missing" if right[1:] == theirs else "extra" if right == theirs[1:] else ""
            return Difference(wanted, got, expected, actual, asked, prompt, gap)
        asked += wanted.text == ASK
    return None


def spacing_differs(expected: Dialogue, actual: Dialogue, rules: Output) -> bool:
    """For dialogues that match: would an exact comparison have objected?"""
    return bool(first_difference(expected, actual, Output("exact", True, rules.also_accept)))


def _tokens(dialogue: Dialogue, rules: Output) -> list[Token]:
    pattern = EXACT if rules.match == "exact" else WORD
    tokens, line = [], 1
    for piece in dialogue.pieces:
        for row in re.findall(r".*\n|.+", _reworded(piece, rules)):
            tokens += [Token(text, line) for text in pattern.findall(row)]
            line += row.endswith("\n")
        tokens.append(Token(ASK, line))
        line += 1
    tokens[-1] = Token(END, line - 1)
    return tokens


def _reworded(text: str, rules: Output) -> str:
    gap = " " if rules.match == "exact" else r"[ \t]+"
    for variant, wording in rules.also_accept.items():
        text = wording.join(re.split(gap.join(map(re.escape, variant.split())), text))
    return text


def _line(dialogue: Dialogue, token: Token) -> str:
    return shortened(dialogue.screen().split("\n")[token.line - 1])


def _spoken(text: str) -> str:
    return SPOKEN.get(text) or f"`{shortened(text)}`"
