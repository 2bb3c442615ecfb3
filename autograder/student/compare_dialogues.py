"""Compare two dialogues, and say the first difference in words."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue
from autograder.feedback.formatting import CONTEXT_LINES, numbered, shortened

ASK, END = "<asks>", "<ends>"  # no token of text can look like these
WORD = re.compile(r"\w+(?:[-']\w+|(?<=\d)\.\d+)*|\S")
EXACT = re.compile(r"\w+|.", re.DOTALL)
QUOTED_WORDS = 6
SPOKEN = {" ": "a space", "\n": "a line break", "\t": "a tab", "\r": "a carriage return"}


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
    due: str = ""  # the first few words that should have come from here on

    @property
    def symptom(self) -> str:
        return re.sub(r"\d+", "0", f"{self.wanted.text} / {self.got.text}")

    def in_words(self) -> str:
        wanted, got = _spoken(self.wanted.text), _spoken(self.got.text)
        due = _spoken(self.due) if self.due else wanted
        if self.extra_prompt is not None:
            instead = "be finished" if self.wanted.text == END else f"print {due}"
            where = f", at the prompt {_spoken(self.extra_prompt)}" if self.extra_prompt else ""
            words = f"it asks for more input{where}, but it should {instead}"
        elif self.got.text == ASK:
            words = f"it waits for input before it has printed {due}"
        elif self.got.text == END:
            instead = "ask for input" if self.wanted.text == ASK else f"go on to print {due}"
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
        return f"line {self.got.line}: {words}{_odd_character(self.got.text, self.wanted.text)}"

    @property
    def is_within_text(self) -> bool:
        """Neither side asks or ends here."""
        return not {self.wanted.text, self.got.text} & {ASK, END}

    @property
    def expected_line(self) -> str:
        return _line(self.expected, self.wanted)

    @property
    def actual_line(self) -> str:
        return _line(self.actual, self.got)

    def side_by_side(self) -> str:
        return f"{'yours':>10} | {self.actual_line}\n{'expected':>10} | {self.expected_line}"

    def describe(self) -> str:
        """The difference in words, below it the lines that lead up to it."""
        before = self.got.line - 1
        context = numbered(self.actual.screen(), before - CONTEXT_LINES + 1, before)
        return "\n".join(filter(None, [self.in_words(), context, self.side_by_side()]))


def first_difference(
    expected: Dialogue, actual: Dialogue, rules: Output, shown_as: Dialogue | None = None
) -> Difference | None:
    """After the line that must be refused, what is printed is free.

    `shown_as` is the student's own screen, if `actual` is that with its slips put right.
    """
    if expected.pieces == actual.pieces:
        return None
    for asked in range(min(len(expected.pieces) - expected.refused, len(actual.pieces))):
        alike = expected.pieces[asked] == actual.pieces[asked]
        if alike and (asked == expected.reads) == (asked == actual.reads):
            continue
        wanted_tokens, got_tokens = _tokens(expected, asked, rules), _tokens(actual, asked, rules)
        for index, (wanted, got) in enumerate(zip(wanted_tokens, got_tokens, strict=False)):
            if wanted.text == got.text:
                continue
            right = [token.text for token in wanted_tokens[index:] if token.line == wanted.line]
            theirs = [token.text for token in got_tokens[index:] if token.line == got.line]
            extra = ASK in theirs and ASK not in right
            prompt = actual.pieces[asked].rpartition("\n")[2].strip() if extra else None
            gap = "missing" if right[1:] == theirs else "extra" if right == theirs[1:] else ""
            done = "".join(token.text for token in wanted_tokens[:index])
            piece = reworded(expected.pieces[asked], rules)
            due = _next_words(piece, done) if wanted.text.strip() else ""
            return Difference(wanted, got, expected, shown_as or actual, asked, prompt, gap, due)
    return None


def _next_words(text: str, done: str) -> str:
    """The start of the line of `text` that comes after `done`, whose spacing may differ."""
    marks = islice(re.finditer(r"\S", text), len("".join(done.split())), None)
    words = next((text[mark.start() :] for mark in marks), "").partition("\n")[0].split()
    return " ".join(words[:QUOTED_WORDS] + ["..."] * (len(words) > QUOTED_WORDS))


def spacing_differs(expected: Dialogue, actual: Dialogue, rules: Output) -> bool:
    """For dialogues that match: would an exact comparison have objected?"""
    return bool(first_difference(expected, actual, Output("exact", True, rules.also_accept)))


def _tokens(dialogue: Dialogue, read: int, rules: Output) -> list[Token]:
    """Those of the piece that comes after so many reads."""
    pattern = EXACT if rules.match == "exact" else WORD
    tokens, line = [], 1 + read + "".join(dialogue.pieces[:read]).count("\n")
    for row in re.findall(r".*\n|.+", reworded(dialogue.pieces[read], rules)):
        tokens += [Token(text, line) for text in pattern.findall(row)]
        line += row.endswith("\n")
    return [*tokens, Token(END if read == dialogue.reads else ASK, line)]


def reworded(text: str, rules: Output) -> str:
    gap = " " if rules.match == "exact" else r"[ \t]+"
    for variant, wording in rules.also_accept.items():
        if all(map(text.__contains__, variant.split())):
            text = wording.join(re.split(gap.join(map(re.escape, variant.split())), text))
    return text


def _line(dialogue: Dialogue, token: Token) -> str:
    if token.text == END:
        return "(nothing more)"
    return shortened(dialogue.screen().split("\n")[token.line - 1])


def _odd_character(got: str, wanted: str) -> str:
    """A letter of another alphabet, or an invisible one, can make two lines look the same."""
    for character in got:
        if not character.isascii() and character not in wanted:
            name = unicodedata.name(character, f"number {ord(character)}").title()
            return f' (yours has the character "{name}")'
    return ""


def _spoken(text: str) -> str:
    return SPOKEN.get(text) or f"`{shortened(text)}`"
