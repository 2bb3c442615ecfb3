"""How often the first line that `racko-kit grade` names is the one with the slip.

    python benchmarks/slips.py [COUNT] [--seed N] [--misses]

It makes one-line slips in correct solutions of Checkpoints A and B, written in four styles. Half
are the audit's. The others are slips of the text, which know nothing of the search's own edits.
A slip that fails no visible test is left out. Set RACKO_KIT_PORTABLE=1 to measure without fork.
"""

import argparse
import ast
import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from search_cost import Courses, first_line, ratios

from autograder.course.mutants import plant_bugs

ROOT = Path(__file__).resolve().parent.parent
STYLES = [ROOT / "reference/racko/racko.py", *sorted(ROOT.glob("tests/*/*/*_style.py"))]
PARTS = {
    "checkpoint-a": "show_top_card get_top_card add_card_to_discard check_racko find_and_replace "
    "play_hand",
    "checkpoint-b": "deal_initial_hands refill_deck computer_play",
}
TEXT_SLIPS = [
    *[(r"return (.+)", r"print(\1)"), (r"return (.+)", r"\1"), (r"(\w|\]) = ", r"\1 == ")],
    *[(r"(\.\w+)\(\)", r"\1"), (r"\bint\((.+)\)", r"\1"), (r"\[-1\]", "[0]"), (r" - 1\b", "")],
    *[(r"^    (    +\S)", r"\1"), (r"^( +\S)", r"    \1"), (r"\b(True|False)\b", r'"\1"')],
    *[(r"\bdeck\b", "discard"), (r"\bdiscard(?=[,).\[])", "deck"), (r"\bcard(?=[,)])", "crad")],
    *[(r"(\w+)\.append\((.+)\)$", r"\1 = \1 + [\2]"), (r"(\w+)\.clear\(\)", r"\1 = []")],
    *[(r"(\w+)\.append\((.+)\)$", r"\1 = \1.append(\2)"), (r"\belif\b", "if"), (r"//", "/")],
    *[(r"\((\w+ - 1)\) \*", r"\1 *"), (r" and \w+ != ", " and "), (r"\bf\"", '"'), (r"\+=", "=")],
    *[(r"range\(len\((\w+)\)\)", r"\1"), (r"\bshuffle\(", "random.shuffle("), (r" is\b", " is:")],
]


class Slip(NamedTuple):
    assignment: str
    style: str
    line: int
    source: str
    right: set[int]  # the lines that count


def own_lines(tree: ast.Module, names: list[str]) -> set[int]:
    """Those of the named functions and of their helpers, but not of other parts or of shuffle."""
    found = {
        node.name: node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    others, lines = {"shuffle", *" ".join(PARTS.values()).split()}, set()
    for name in names:
        if node := found.get(name):
            first = node.body[ast.get_docstring(node) is not None]
            lines |= set(range(first.lineno, (node.end_lineno or 0) + 1))
            used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            names += sorted(used - others - set(names))
    return lines


def changes(source: str) -> Iterator[tuple[bool, int, str]]:
    """Whether it is the audit's, the line, and what that becomes."""
    lines = source.split("\n")
    for bug in plant_bugs(source):
        changed = bug.source.split("\n")
        if len(changed) == len(lines):
            yield True, bug.line, changed[bug.line - 1]
    for number, line in enumerate(lines, 1):
        for old, new in TEXT_SLIPS if not line.lstrip().startswith("#") else []:
            if (text := re.sub(old, new, line, count=1)) != line:
                yield False, number, text


def slips(count: int, seed: int) -> list[Slip]:
    """Equally many for each style, assignment and way of making them."""
    chance, groups = random.Random(seed), []
    for path in STYLES:
        source = path.read_text(encoding="utf-8")
        lines, every = source.split("\n"), list(changes(source))
        for assignment, names in PARTS.items():
            own = own_lines(ast.parse(source), names.split())
            made: dict[bool, list[Slip]] = {True: [], False: []}
            for audits, line, text in [change for change in every if change[1] in own]:
                wrong = "\n".join([*lines[: line - 1], text, *lines[line:]])
                # A step that is missing is shown by the line before or after the gap.
                right = {line - 1, line, line + 1} if text.strip() == "pass" else {line}
                made[audits].append(Slip(assignment, path.stem, line, wrong, right))
            groups += [chance.sample(each, len(each)) for each in made.values()]
    parsed = [(slip for slip in group if _parses(slip.source)) for group in groups]
    return [slip for n in range(count) if (slip := next(parsed[n % len(parsed)], None))]


def _parses(source: str) -> bool:
    try:
        compile(source, "", "exec")
    except SyntaxError:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=160)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--misses", action="store_true", help="list them")
    options = parser.parse_args()
    shown = []
    with tempfile.TemporaryDirectory() as temporary:
        courses = Courses(Path(temporary))
        program = Path(temporary, "racko.py")
        for slip in slips(options.count, options.seed):
            program.write_text(slip.source, encoding="utf-8")
            found = courses.search("grade", slip.assignment, program)
            line = first_line(found.said)
            if line is None:
                continue
            shown.append((slip, found))
            if options.misses and line not in slip.right:
                code = slip.source.split("\n")[slip.line - 1].strip()
                print(f"{slip.style}, line {slip.line}: {code}  (named line {line})")
    print("style             slips  first line right  search/grading CPU")
    for style in [*(path.stem for path in STYLES), "all"]:
        some = [(slip, found) for slip, found in shown if style in (slip.style, "all")]
        right = sum(first_line(found.said) in slip.right for slip, found in some)
        cost = ratios([found.ratio for _, found in some])
        print(f"{style:17}{len(some):6}{right:12} {right / max(len(some), 1):5.0%}  {cost}")


if __name__ == "__main__":
    main()
