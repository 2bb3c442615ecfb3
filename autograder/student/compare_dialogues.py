"""Compare two dialogues, and say the first difference in words."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue
from autograder.feedback.formatting import CONTEXT_LINES, numbered, shortened, side_by_side

# Tokens for what ends a piece of a dialogue. No token of text can look like these.
ASK = "<asks>"
END = "<ends>"

WORD = re.compile(r"\w+(?:[-']\w+|(?<=\d)\.\d+)*|\S")  # a token, where spacing is free
EXACT = re.compile(r"\w+|.", re.DOTALL)  # a token, where spacing counts
QUOTED_WORDS = 6
SPOKEN = {" ": "a space", "\n": "a line break", "\t": "a tab", "\r": "a carriage return"}


class Token(NamedTuple):
    """A word, a sign, ASK or END."""

    text: str
    line: int  # on the screen, where typed input ends a line too


@dataclass(frozen=True)
class Difference:
    """The first token at which two dialogues part."""

    wanted: Token
    got: Token
    expected: Dialogue
    actual: Dialogue
    lines_read: int  # before the difference
    extra_prompt: str | None  # if this line asks for input where none is due
    gap: str  # "missing" or "extra" when the rest of the line is right
    due: str = ""  # the first few words that should have come from here on

    @property
    def symptom(self) -> str:
        """Equal for differences that are the same but for their numbers."""
        return re.sub(r"\d+", "0", f"{self.wanted.text} / {self.got.text}")

    @property
    def is_within_text(self) -> bool:
        """Whether neither side asks or ends here."""
        return not {self.wanted.text, self.got.text} & {ASK, END}

    @property
    def expected_line(self) -> str:
        """The line of the expected screen that it is on."""
        return _line(self.expected, self.wanted)

    @property
    def actual_line(self) -> str:
        """The line of the student's screen that it is on."""
        return _line(self.actual, self.got)

    def in_words(self) -> str:
        """Return its line's number, and what is wrong there."""
        odd = _odd_character(self.got.text, self.wanted.text)
        return f"line {self.got.line} of the output: {self._fault()}{odd}"

    def lines_before(self) -> str:
        """Return the lines of the student's screen that lead up to it."""
        return numbered(self.actual.screen(), self.got.line - CONTEXT_LINES, self.got.line - 1)

    def side_by_side(self) -> str:
        """Return the student's line above the expected one."""
        return side_by_side(self.actual_line, self.expected_line)

    def _fault(self) -> str:
        wanted, got = _spoken(self.wanted.text), _spoken(self.got.text)
        due = _spoken(self.due) if self.due else wanted
        if self.extra_prompt is not None:
            instead = "be finished" if self.wanted.text == END else f"print {due}"
            where = f", at the prompt {_spoken(self.extra_prompt)}" if self.extra_prompt else ""
            return f"it asks for more input{where}, but it should {instead}"
        if self.got.text == ASK:
            return f"it waits for input before it has printed {due}"
        if self.got.text == END:
            instead = "ask for input" if self.wanted.text == ASK else f"go on to print {due}"
            return f"it stops here, but it should {instead}"
        if self.wanted.text in (ASK, END):
            instead = "wait for input" if self.wanted.text == ASK else "be finished"
            return f"it prints {got} where it should {instead}"
        if self.gap == "missing":
            return f"{wanted} is missing before {got}"
        if self.gap == "extra":
            return f"{got} shouldn't be there"
        return f"{got} should be {wanted}"


def first_difference(
    expected: Dialogue, actual: Dialogue, rules: Output, shown_as: Dialogue | None = None
) -> Difference | None:
    """Return where two dialogues first differ. After a line that must be refused, text is free.

    `shown_as` is the student's own screen, if `actual` is that with its slips put right.
    """
    if expected.pieces == actual.pieces:
        return None
    for read in range(min(compared_pieces(expected), len(actual.pieces))):
        end_alike = (read == expected.reads) == (read == actual.reads)
        if end_alike and expected.pieces[read] == actual.pieces[read]:
            continue
        wanted, got = _tokens(expected, read, rules), _tokens(actual, read, rules)
        index = _first_unequal(wanted, got)
        if index is None:
            continue
        wanted_rest, got_rest = _rest_of_line(wanted, index), _rest_of_line(got, index)
        extra_prompt = None
        if ASK in got_rest and ASK not in wanted_rest:
            extra_prompt = actual.pieces[read].rpartition("\n")[2].strip()
        due = ""
        if wanted[index].text.strip():
            due = _next_words(reworded(expected.pieces[read], rules), wanted[:index])
        gap = _gap(wanted_rest, got_rest)
        screen = shown_as or actual
        return Difference(wanted[index], got[index], expected, screen, read, extra_prompt, gap, due)
    return None


def compared_pieces(expected: Dialogue) -> int:
    """Return how many pieces must match: all but the one after a line that must be refused."""
    return expected.reads if expected.refused else len(expected.pieces)


def spacing_differs(expected: Dialogue, actual: Dialogue, rules: Output) -> bool:
    """Return whether an exact comparison would object to two dialogues that match."""
    exact = Output(match="exact", also_accept=rules.also_accept)
    return first_difference(expected, actual, exact) is not None


def reworded(text: str, rules: Output) -> str:
    """Return text with each wording that `also_accept` allows replaced by the usual one."""
    gap = " " if rules.match == "exact" else r"[ \t]+"
    for variant, wording in rules.also_accept.items():
        text = wording.join(_pattern_of(variant, gap).split(text))
    return text


@cache
def _pattern_of(phrase: str, gap: str) -> re.Pattern[str]:
    """Return a pattern for a phrase's words, with `gap` between them."""
    return re.compile(gap.join(map(re.escape, phrase.split())))


def _tokens(dialogue: Dialogue, read: int, rules: Output) -> list[Token]:
    """Return the tokens of the piece that comes after so many reads."""
    pattern = EXACT if rules.match == "exact" else WORD
    line = 1 + read + "".join(dialogue.pieces[:read]).count("\n")
    tokens = []
    for row in re.findall(r".*\n|.+", reworded(dialogue.pieces[read], rules)):
        tokens += [Token(text, line) for text in pattern.findall(row)]
        if row.endswith("\n"):
            line += 1
    return [*tokens, Token(END if read == dialogue.reads else ASK, line)]


def _first_unequal(wanted: list[Token], got: list[Token]) -> int | None:
    for index, (one, other) in enumerate(zip(wanted, got, strict=False)):
        if one.text != other.text:
            return index
    return None


def _rest_of_line(tokens: list[Token], index: int) -> list[str]:
    return [token.text for token in tokens[index:] if token.line == tokens[index].line]


def _gap(wanted: list[str], got: list[str]) -> str:
    if wanted[1:] == got:
        return "missing"
    if wanted == got[1:]:
        return "extra"
    return ""


def _next_words(piece: str, done: list[Token]) -> str:
    """Return the first few words of a piece after these tokens of it, up to the end of the line."""
    marks_done = sum(len(token.text.strip()) for token in done)
    following = next(islice(re.finditer(r"\S", piece), marks_done, None), None)
    if not following:
        return ""
    words = piece[following.start() :].partition("\n")[0].split()
    if len(words) > QUOTED_WORDS:
        words[QUOTED_WORDS:] = ["..."]
    return " ".join(words)


def _line(dialogue: Dialogue, token: Token) -> str:
    if token.text == END:
        return "(nothing more)"
    return shortened(dialogue.screen().split("\n")[token.line - 1])


def _odd_character(got: str, wanted: str) -> str:
    """Name a letter of another alphabet, or an invisible one, that makes two lines look alike."""
    for character in got:
        if not character.isascii() and character not in wanted:
            name = unicodedata.name(character, f"number {ord(character)}").title()
            return f' (yours has the character "{name}")'
    return ""


def _spoken(text: str) -> str:
    return SPOKEN.get(text) or f"`{shortened(text)}`"
