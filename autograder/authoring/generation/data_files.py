"""Vary the data files that a case gives to the program."""

import random
import re
from dataclasses import replace

from autograder.authoring.generation.patterns import layout
from autograder.course.generated import GeneratedCase

NOT_BY_LINE = (".json", ".xml", ".html", ".toml", ".yaml", ".yml")
MOST_LINES = 8
OTHER = "other_"  # in front of a file's name


def varied(files: dict[str, str], boundaries: list[float], chance: random.Random) -> dict[str, str]:
    """Return the files with only some of their lines, and with other numbers in them.

    The `boundaries` are the reference's own numbers, which are often among those.
    """
    result = {}
    for name, text in files.items():
        if name.endswith(NOT_BY_LINE) or not text.strip():
            result[name] = text
        else:
            lines = _other_lines(text.splitlines(), boundaries, chance)
            result[name] = "".join(f"{line}\n" for line in lines)
    return result


def renamed(case: GeneratedCase, names: set[str]) -> GeneratedCase:
    """Return a case with other names for those of these files that it passes as arguments."""
    for name in sorted(names):
        if repr(name) in case.call or name in case.args:
            other = OTHER + name
            case = replace(
                case,
                call=case.call.replace(repr(name), repr(other)),
                args=[other if arg == name else arg for arg in case.args],
                files={other if file == name else file: text for file, text in case.files.items()},
            )
    return case


def file_traits(case: GeneratedCase) -> set[str]:
    """Return the traits of the files that an observed case read and wrote."""
    traits = set()
    if case.files.keys() & case.writes.keys():
        traits.add("writes to a file that is already there")
    if any(name.startswith(OTHER) for name in [*case.files, *case.writes]):
        traits.add("is given other names of files")
    return traits


def _other_lines(lines: list[str], boundaries: list[float], chance: random.Random) -> list[str]:
    """Keep a heading, and the order of lines that are sorted. No line is repeated."""
    heading = []
    if len(lines) > 1 and "0" in layout(lines[1]) and "0" not in layout(lines[0]):
        heading, lines = lines[:1], lines[1:]
    chosen = chance.sample(lines, chance.randint(1, min(len(lines), MOST_LINES)))
    numbers = [re.findall(r"\d+", line) for line in lines]
    chosen = [_with_other_numbers(line, numbers, boundaries, chance) for line in chosen]
    if len(lines) > 2 and lines == sorted(lines):
        chosen.sort()
    return heading + chosen


def _with_other_numbers(
    line: str, numbers: list[list[str]], boundaries: list[float], chance: random.Random
) -> str:
    """Return a line whose numbers each stay within the range of their column."""
    parts = re.split(r"(\d+)", line)
    for column, digits in enumerate(parts[1::2]):
        seen = [int(row[column]) for row in numbers if column < len(row)]
        choices = [chance.randint(min(seen), max(seen))]
        choices += [int(each) for each in boundaries if min(seen) <= each <= max(seen)]
        if chance.random() < 0.6 and not digits.startswith("0"):
            parts[2 * column + 1] = str(chance.choice(choices))
    return "".join(parts)
