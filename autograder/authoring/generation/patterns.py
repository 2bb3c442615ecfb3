"""Recognise the form of some text: a date, a phone number, a name, or a nearly equal text."""

import random
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

PROSE = "a ,.!?'"  # all that the layout of a sentence has
DATE_FORMATS = [
    *(sign.join(parts) for sign in "/-." for parts in [("%m", "%d", "%Y"), ("%d", "%m", "%Y")]),
    *("%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%d %B %Y"),
    *("%H:%M", "%H:%M:%S", "%I:%M %p"),
]
LEADING_ZERO = re.compile(r"(?<![\d:])0(?=\d)")
FIRST_DAY = datetime(1980, 1, 1)
DAYS = 50 * 365
NAMES = ["Ada", "Al", "Bo", "Chen", "Eve", "Ivy", "Lynn", "Maria", "Omar", "Otto", "Priya", "Quinn"]
NAME = re.compile(r"[^\W\d_]{2,}( [^\W\d_]{2,})*")
LONGEST_EDITED = 30  # characters


@cache
def layout(text: str) -> str:
    """Return a text with each word as "a" and each number as "0"."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", text))


def are_names(texts: Sequence[str]) -> bool:
    """Return whether each text is only words that start with a capital, as "Ada Lovelace" is."""
    return all(text.istitle() and NAME.fullmatch(text) for text in texts)


def usual_characters(examples: list[str], constants: list[str]) -> set[str]:
    """Return the characters, in lower case, that a text like the examples may have.

    If the reference names all their letters or all their signs, as of DNA or of brackets, those
    that it names are the whole set.
    """
    usual = set("".join(examples).lower())
    named = set("".join(constants).lower())
    for kind in (string.ascii_lowercase, string.digits, string.punctuation):
        used = usual.intersection(kind)
        if len(used) > 1 and used <= named:
            usual |= named.intersection(kind)
        elif used and kind != string.punctuation:
            usual.update(kind)
    return usual


@cache
def near_misses(*examples: str) -> dict[str, str]:
    """Return the texts that are one edit from an example, each with that edit in words.

    They keep a structure that random text seldom has, such as brackets that nearly match.
    """
    short = [text for text in dict.fromkeys(examples) if len(text) <= LONGEST_EDITED]
    characters = sorted(set("".join(short)))
    edits = {}
    for text in short:
        for index in range(len(text)):
            before, here, after = text[:index], text[index], text[index + 1 :]
            where = "early" if index < len(text) // 2 else "late"
            for other in characters:
                edits[before + other + after] = f"a character changed {where}"
            edits[before + after] = "a character left out"
            edits[before + after[:1] + here + after[1:]] = f"two characters swapped {where}"
        middle = len(text) // 2
        for other in short:
            edits[text[:middle] + other + text[middle:]] = "another inside it"
    return {text: edit for text, edit in edits.items() if text not in examples}


@dataclass(frozen=True)
class DateFormat:
    """One way to write a date or a time."""

    directives: str  # as for strftime
    is_padded: bool  # whether March is 03

    def write(self, moment: datetime) -> str:
        """Return a date or time in this format."""
        text = moment.strftime(self.directives)
        return text if self.is_padded else LEADING_ZERO.sub("", text)

    def fits(self, text: str) -> bool:
        """Return whether a text is a real date or time, written in just this way."""
        try:
            return self.write(datetime.strptime(text, self.directives)) == text
        except ValueError:
            return False


@dataclass(frozen=True)
class Pattern:
    """The form that some examples share."""

    examples: tuple[str, ...]
    date_formats: tuple[DateFormat, ...]  # 03/04/2015 has two, and a fair date suits both

    def fits(self, text: str) -> bool:
        """Return whether a text has this form."""
        if self.date_formats:
            return all(each.fits(text) for each in self.date_formats)
        if layout(text) != layout(self.examples[0]):
            return False
        if _digits("".join(self.examples)) == {"0", "1"} and layout(text) == "0":
            return _digits(text) <= {"0", "1"}  # a binary number
        return layout(text) == "0" or _widths(text) in map(_widths, self.examples)

    def random_date(self, chance: random.Random) -> str:
        """Return a date or time in the first of the formats."""
        moment = FIRST_DAY + timedelta(chance.randrange(DAYS), chance.randrange(24 * 60 * 60))
        if chance.random() < 0.3:  # the end of a month, on the hour
            moment = moment.replace(day=1, minute=0, second=0) - timedelta(days=1)
        return self.date_formats[0].write(moment)


@cache
def pattern_of(*examples: str) -> Pattern | None:
    """Return the form of some texts, or None if they are prose, bare signs, or unlike."""
    first = layout(examples[0])
    is_alike = all(layout(text) == first for text in examples)
    has_words_or_numbers = "a" in first or "0" in first
    if is_alike and has_words_or_numbers and first.strip(PROSE):
        return Pattern(examples, tuple(_date_formats(examples)))
    return None


def _date_formats(examples: tuple[str, ...]) -> Iterator[DateFormat]:
    for directives in DATE_FORMATS:
        for is_padded in (True, False):
            date_format = DateFormat(directives, is_padded)
            if all(map(date_format.fits, examples)):
                yield date_format
                break


def _digits(text: str) -> set[str]:
    return set(re.findall(r"\d", text))


def _widths(text: str) -> list[int]:
    return [len(number) for number in re.findall(r"\d+", text)]
