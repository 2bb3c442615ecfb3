"""Take whatever could name a student out of code and messages, for a projector."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.classroom.downloads.export import Entry
from autograder.classroom.matching import folded
from autograder.course.assignment import ENGINE, Assignment
from autograder.course.text import read_text

MASK = "\u2022\u2022\u2022"
# Not Python's tokenizer, since the code may have a syntax error.
PROSE = re.compile(
    r"""(?P<doc>^[ \t]*[rRuU]?(?P<mark>"{3}|'{3})(?:.|\n)*?(?:(?P=mark)|\Z))"""
    r"""|(?P<text>(?P<long>"{3}|'{3})(?:.|\n)*?(?P=long)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
    r"|(?P<comment>[ \t]*#.*)",
    re.M,
)
# An escape, a word or one hump of a camelCase name, or a number as long as an id.
WORD = re.compile(r"\\[nt]|[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d{4,}")
EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+")


def without_comments(source: str) -> str:
    """Docstrings go too. Every line keeps its number."""
    return PROSE.sub(lambda match: match["text"] or "\n" * match[0].count("\n"), source)


class Disguise:
    """Masks the names of a whole class, but not words that the assignment or the kit uses."""

    def __init__(self, entries: list[Entry], assignment: Assignment | None) -> None:
        texts = []
        if assignment:
            folders = (assignment.template.parent, assignment.reference.parent, assignment.package)
            messages = (ENGINE / "feedback", ENGINE / "student")
            paths = [path for folder in folders + messages for path in folder.glob("*")]
            texts = [read_text(p) for p in paths if p.suffix in (".py", ".md") and p.is_file()]
        self.usual = set(WORD.findall(" ".join(texts)))
        self.usual_folded = set(map(folded, self.usual))
        people = [person for entry in entries for person in entry.people]
        self.names = _words(f"{p.name} {p.id} {p.email.partition('@')[0]}" for p in people)

    def of(self, entry: Entry, text: str) -> str:
        """`text` is this entry's code, or a message about it."""
        files = entry.submission.files if entry.submission else {}
        sources = [data.decode(errors="replace") for n, data in files.items() if n.endswith(".py")]
        prose = [match for source in sources for match in PROSE.finditer(source)]
        for comment in sorted({m["comment"] or "" for m in prose}, key=len, reverse=True):
            text = text.replace(comment.strip(), "") if len(comment.strip()) > 2 else text
        # A download may give no names, so any unusual capitalised word of the author's counts.
        written = WORD.findall(" ".join(match[0] for match in prose))
        private = _words(
            word for word in written if word.istitle() or len(word) > 5 and word.isdigit()
        )
        private |= _words(str(PurePosixPath(name).with_suffix("")) for name in files)
        own = _words(person.name for person in entry.people)

        def masked(match: re.Match[str]) -> str:
            word, key = match[0], folded(match[0])
            if key in self.usual_folded:  # such as max, which is a name only as Max
                return MASK if key in own and word.istitle() and word not in self.usual else word
            # Canvas gives `lovelaceada`, and code may have `adasRack`.
            ends = len(key) > 2 and any(n.startswith(key) or n.endswith(key) for n in own)
            holds = any(name in key for name in own - self.usual_folded if len(name) > 2)
            return MASK if ends or holds or key in private or key in self.names else word

        return WORD.sub(masked, EMAIL.sub(MASK, text))


def _words(texts: Iterable[str]) -> set[str]:
    return {folded(word) for text in texts for word in WORD.findall(text) if len(word) > 1}
