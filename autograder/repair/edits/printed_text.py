"""Edits of what is printed, guided by the lines that the failing tests expect."""

import ast
import difflib
import re
from collections.abc import Iterator

from autograder.repair.advice import Advice
from autograder.repair.edits.kinds import Change, of_node
from autograder.repair.edits.site import Site
from autograder.student.compare_dialogues import WORD

LIST_OR_NUMBER = re.compile(r"\[.*\]|(?<![\w-])-?\d+(?:\.\d+)?")


@of_node(ast.Constant, ast.JoinedStr)
def use_expected_wording(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield a string with the expected words in place of those that were printed."""
    if site.types(node) != {"str"}:
        return
    text = site.text(node)
    for printed, expected in site.context.wrong_lines:
        for old, new in _replacements(printed, expected):
            # Writing a number into the text would pass one test, and mend nothing.
            if old in text and re.findall(r"\d+", old) == re.findall(r"\d+", new):
                yield 1, Advice.WORDING, text.replace(old, new, 1)


@of_node(ast.Constant)
def make_f_string(node: ast.Constant, site: Site) -> Iterator[Change]:
    """Yield `f"{a}"` for `"{a}"`."""
    if isinstance(node.value, str) and re.search(r"\{\w.*\}", site.text(node)):
        yield 1, Advice.UNFILLED, "f" + site.text(node)


def missing_prints(site: Site) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, statements that would print an expected line."""
    for _, expected in site.context.wrong_lines:
        if set(expected) & set('"\\{}'):  # it would need escaping
            continue
        values = LIST_OR_NUMBER.findall(expected)
        if not values:
            yield 3.5, f'print("{expected}")'
        elif len(values) == 1:
            for name in site.variables:
                filled = LIST_OR_NUMBER.sub("{" + name + "}", expected)
                yield 3.5, f'print(f"{filled}")'


def _replacements(printed: str, expected: str) -> Iterator[tuple[str, str]]:
    """Yield the stretches of two lines that differ: the first, and from the first to the last.

    Each comes with the word before it, with the word after it, and alone.
    """
    old_words = list(WORD.finditer(printed))
    new_words = list(WORD.finditer(expected))
    matcher = difflib.SequenceMatcher(
        a=[word[0] for word in old_words], b=[word[0] for word in new_words], autojunk=False
    )
    differences = [opcode for opcode in matcher.get_opcodes() if opcode[0] != "equal"]
    if not differences:
        return
    _, old_start, _, new_start, _ = differences[0]
    for _, _, old_end, _, new_end in (differences[0], differences[-1]):
        for before, after in ((1, 0), (0, 1), (0, 0)):
            old = old_words[max(0, old_start - before) : old_end + after]
            new = new_words[max(0, new_start - before) : new_end + after]
            if old:
                yield _stretch(printed, old), _stretch(expected, new)


def _stretch(line: str, words: list[re.Match[str]]) -> str:
    """Return the part of a line from the first of these words to the last."""
    return line[words[0].start() : words[-1].end()] if words else ""
