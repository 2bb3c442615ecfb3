"""Edits of what is printed, guided by the lines that the failing tests expect."""

import ast
import difflib
import re
from collections.abc import Iterator

from autograder.repair.advice import Look
from autograder.repair.edits.site import Change, Site
from autograder.student.compare_dialogues import WORD

VALUE = re.compile(r"\[.*\]|(?<![\w-])-?\d+(?:\.\d+)?")


def changes(node: ast.expr, site: Site) -> Iterator[Change]:
    if not isinstance(node, ast.Constant | ast.JoinedStr) or site.kinds(node) != {"str"}:
        return
    text = site.of(node)
    for printed, expected in site.facts.screens:
        for old, new in _replacements(printed, expected):
            # Writing a number into the text would pass one test, and mend nothing.
            if old in text and re.findall(r"\d+", old) == re.findall(r"\d+", new):
                yield 1, Look.WORDING, text.replace(old, new, 1)
    if isinstance(node, ast.Constant) and re.search(r"\{\w.*\}", text):
        yield 1, Look.UNFILLED, "f" + text


def prints(site: Site) -> Iterator[tuple[float, str]]:
    """Statements that would print a line which is missing."""
    for _, expected in site.facts.screens:
        if not set(expected) & set('"\\{}'):
            values = len(VALUE.findall(expected))
            if not values:
                yield 3.5, f'print("{expected}")'
            for name in site.variables if values == 1 else []:
                yield 3.5, 'print(f"{}")'.format(VALUE.sub(f"{{{name}}}", expected))


def _replacements(printed: str, expected: str) -> Iterator[tuple[str, str]]:
    """The stretch that differs: with the word before it, with the one after it, and alone."""
    theirs, right = (list(WORD.finditer(line)) for line in (printed, expected))
    matcher = difflib.SequenceMatcher(None, [w[0] for w in theirs], [w[0] for w in right], False)
    found = [block[1:] for block in matcher.get_opcodes() if block[0] != "equal"]
    for first, last in [(found[0], found[0]), (found[0], found[-1])] if found else []:
        for before, after in ((1, 0), (0, 1), (0, 0)):
            old = theirs[max(0, first[0] - before) : last[1] + after]
            new = right[max(0, first[2] - before) : last[3] + after]
            if old:
                wanted = expected[new[0].start() : new[-1].end()] if new else ""
                yield printed[old[0].start() : old[-1].end()], wanted
