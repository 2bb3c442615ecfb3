"""Take whatever could name a student out of code and messages, for a projector."""

import builtins
import keyword
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.classroom.downloads.roster import Person
from autograder.classroom.matching import folded
from autograder.course.source_scan import scan

MASK = "\u2022\u2022\u2022"
WORD = re.compile(
    r"""
    \\[nt]                      # an escape, which is no part of the next word
    | [A-Z]+(?![^\W\d_A-Z])     # capitals
    | [^\W\d_][^\W\d_A-Z]*      # a word, or one hump of a camelCase name
    | \d{4,}                    # a number as long as an id
    """,
    re.VERBOSE,
)
EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+")
PYTHONS_WORDS = set(WORD.findall(" ".join([*keyword.kwlist, *dir(builtins)])))


def without_comments(source: str) -> str:
    """Return code without its comments and docstrings. Every line keeps its number."""
    pieces = []
    position = 0
    for start, end, quote, *_ in scan(source).tokens:
        line_so_far = source[source.rfind("\n", 0, start) + 1 : start]
        is_docstring = len(quote) == 3 and not line_so_far.strip()
        if is_docstring or not quote:
            pieces += [source[position:start].rstrip(" \t"), "\n" * source.count("\n", start, end)]
            position = end
    return "".join(pieces) + source[position:]


class Disguise:
    """Masks a class's names, and whatever else may be a name, in one submission's text.

    `people` are the whole class. `course_code` has the template, the reference and their
    names, whose words any student might have written.
    """

    def __init__(
        self,
        files: dict[str, bytes],
        authors: Iterable[Person],
        people: Iterable[Person],
        course_code: Iterable[str],
    ) -> None:
        sources = [data.decode(errors="replace") for n, data in files.items() if n.endswith(".py")]
        stems = [str(PurePosixPath(name).with_suffix("")) for name in files]
        prose = [text for source in sources for text in _strings_and_comments(source)]
        self.comments = {text.strip() for text in prose if text.startswith("#")}
        self.written = _words([*map(without_comments, sources), *stems])
        self.usual = PYTHONS_WORDS | _words(map(without_comments, course_code))
        self.usual_folded = _folded(self.usual)
        self.authors = _folded(_words(person.name for person in authors))
        self.names = _folded(_words(map(_identity, people)))
        # A download may give no names, so an unusual capitalised word or a long number counts too.
        self.suspects = _folded([*filter(_looks_private, _words(prose)), *_words(stems)])

    def code(self, text: str) -> str:
        """Return the student's code with its private words masked."""
        return self._masked(text, is_quoted=True)

    def message(self, text: str) -> str:
        """Return a message about that code, without the comments that it quotes, and masked."""
        for comment in sorted(self.comments, key=len, reverse=True):
            if len(comment) > 2:
                text = text.replace(comment, "")
        # What a message indents is the student's code or screen.
        lines = [self._masked(line, line.startswith(" ")) for line in text.split("\n")]
        return "\n".join(lines)

    def _masked(self, text: str, is_quoted: bool) -> str:
        def replacement(match: re.Match[str]) -> str:
            return MASK if self._is_private(match[0], is_quoted) else match[0]

        return WORD.sub(replacement, EMAIL.sub(MASK, text))

    def _is_private(self, word: str, is_quoted: bool) -> bool:
        key = folded(word)
        if key in self.names and not word.islower():  # Max is a name, though max is Python's
            return not keyword.iskeyword(word)
        is_students = is_quoted or word in self.written or not word.islower()
        if word in self.usual or not is_students:
            return False
        if key in self.names or self._is_part_of_an_author(key):
            return True
        if key in self.usual_folded:
            return False
        # The kit's own sentences may start with a word that one of the comments does.
        return key in self.suspects and (is_quoted or word in self.written)

    def _is_part_of_an_author(self, key: str) -> bool:
        """Canvas gives `lovelaceada` for Ada Lovelace, and code may have `adasRack`."""
        for name in self.authors:
            if len(key) > 2 and (name.startswith(key) or name.endswith(key)):
                return True
            if len(name) > 2 and name in key and name not in self.usual_folded:
                return True
        return False


def _strings_and_comments(source: str) -> list[str]:
    return [source[token.start : token.end] for token in scan(source).tokens]


def _identity(person: Person) -> str:
    return f"{person.name} {person.id} {person.email.partition('@')[0]}"


def _looks_private(word: str) -> bool:
    return word.istitle() or (word.isdigit() and len(word) > 5)


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in WORD.findall(text) if len(word) > 1}


def _folded(words: Iterable[str]) -> set[str]:
    return {folded(word) for word in words}
