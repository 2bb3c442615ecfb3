"""Find the markers of solutions and hidden tests, and cut what they mark out of a reference.

Ours are BEGIN SOLUTION and END SOLUTION comments. Those of nbgrader, otter and their relatives
count too, in any case and any style of comment: one that was missed would leak an answer.
"""

import ast
import re
from pathlib import Path
from typing import NamedTuple

from autograder.course.source_index import (
    Definition,
    SourceIndex,
    first_line,
    index_of,
    names_bound,
)
from autograder.course.text import parse
from autograder.errors import KitError

BEGIN = "# BEGIN SOLUTION"
END = "# END SOLUTION"
INSTEAD = "# TEMPLATE:"

# A comment's start, or a line's unless it may be code such as `answer_start = 0`.
_START = r"""(?:#|//|/\*|<!--|\"\"\"|'''|^(?!.*\w_\w))[\W_]{0,100}"""
_FINISH = r"""(?: \d+| no prompt| here)?[\s#*=/>~+_.:!"'-]*$"""
_EDGE = r"(?P<edge>begin|start|end|stop)s?"
_PLAIN_SUBJECT = r"(?P<subject>solution|hidden[\s_-]*test)s?"
_ANY_SUBJECT = (
    r"(?:(?:of|the|model|sample)[\s_]+)*"
    r"(?P<subject>solution|soln|answer|mark scheme|hidden|(secret|private)(?=[\s_-]*test))s?"
    r"(?:[\s_-]*(test|code)s?)?"
)
# The lines that open and close a block. Looser words count only if they are the whole comment.
BLOCK_MARKERS = [
    re.compile(rf"(?i){_START}(?P<edge>begin|end)[\s_-]+{_PLAIN_SUBJECT}(?![a-z])"),
    re.compile(rf"(?i){_START}{_EDGE}[\s_:-]+{_ANY_SUBJECT}{_FINISH}"),
    re.compile(rf"(?i){_START}{_ANY_SUBJECT}[\s_:-]+{_EDGE}{_FINISH}"),
    re.compile(rf"(?i)(?:#|//)[\s#]*<(?P<edge>/?){_PLAIN_SUBJECT}>"),
    re.compile(r"\b(?P<edge>BEGIN|END) (?P<subject>SOLUTION|HIDDEN TEST)S?\b"),
]
# Those that mark one line or cell. Outside Python only capitals count, as # may start a heading.
LINE_MARKER = re.compile(
    r"(#|//|/\*|<!--|^\*\*)[\s*=-]*"
    r"(SOLUTION(:.*| NO PROMPT)?|HIDDEN( TESTS?)?|(HASHED )?AUTOTEST .*)[\s#*=/>-]*$"
)
PYTHON_LINE_MARKER = re.compile(
    r"(?i)#[\s*=-]*(solution(:.*| no prompt)?|hidden tests?)[\s#*=.:-]*$"
)
# The decorator of a hidden test that was commented out. Its answers are still there to read.
DISABLED_HIDDEN_TEST = re.compile(r"""^\s*#[\s#]*@[\w.]*visibility\((?!.*["']visible["'])""")


class Edge(NamedTuple):
    """What a block's marker says."""

    opens: bool
    is_solution: bool  # or else it marks hidden tests


def edge_in(line: str) -> Edge | None:
    """Return what a line says if it opens or closes a block."""
    for pattern in BLOCK_MARKERS:
        found = pattern.search(line)
        if found:
            opens = found["edge"].lower() in ("begin", "start", "")
            return Edge(opens, found["subject"].lower().startswith(("sol", "answer")))
    return None


def first_marker(text: str, is_python: bool) -> tuple[int, str] | None:
    """Return the number and the text of the first line that looks like any marker."""
    telltale = re.compile("(?i)sol|answer|scheme|hidden|secret|private|autotest|visibility")
    for number, line in enumerate(text.split("\n"), 1):
        if telltale.search(line) and (edge_in(line) or _marks_a_line(line, is_python)):
            return number, line.strip()
    return None


def solution_blocks(source: str, path: Path) -> list[range]:
    """Return the line numbers of each marked part of a solution, its markers included."""
    blocks = [lines for lines, edge in _blocks(source, path) if edge.is_solution]
    return _outermost(blocks + _marked_statements(source, path))


def derive_template(source: str, path: Path) -> str | None:
    """Return the students' version of a reference, or None if it marks no solution."""
    blocks = _blocks(source, path)
    # A comment such as "# solution" is cut, but is too weak a sign that all answers are marked.
    marks_lines = re.search(r"(?m)^\s*[^#\s].*# *SOLUTION( NO PROMPT)?\s*$", source)
    if not marks_lines and not any(edge.is_solution for _, edge in blocks):
        return None
    index = index_of(parse(source, path))
    lines = source.split("\n")
    cuts = _outermost([cut for cut, _ in blocks] + _marked_statements(source, path))
    template: list[str] = []
    next_line = 1
    for cut in cuts:
        template += lines[next_line - 1 : cut.start - 1]
        replacement = _replacement(lines[cut.start - 1 : cut.stop - 1], cut.start, index)
        follows_its_like = cut.start == next_line and replacement == template[-1:]
        if not follows_its_like:
            template += replacement
        next_line = cut.stop
    template += lines[next_line - 1 :]
    text = re.sub(r"\n{4,}", "\n\n\n", "\n".join(template)).rstrip() + "\n"
    left_over = first_marker(text, is_python=True)
    if left_over:
        cure = f"Put that part between `{BEGIN}` and `{END}`, or reword the comment."
        raise KitError(f"{path}: `{left_over[1]}` doesn't say where the part ends. {cure}")
    return text


def unwritten(function: str) -> str:
    """Return the line that stands in a template for a function's body."""
    return f'raise NotImplementedError("Write {function}, then delete this line.")'


def unset(variable: str) -> str:
    """Return the line that stands in a template for a variable's value."""
    return f"{variable} = None  # Give this its value."


def _marks_a_line(line: str, is_python: bool) -> bool:
    patterns = [LINE_MARKER]
    if is_python:
        patterns += [PYTHON_LINE_MARKER, DISABLED_HIDDEN_TEST]
    return any(pattern.search(line) for pattern in patterns)


def _blocks(source: str, path: Path) -> list[tuple[range, Edge]]:
    """Return the lines of each block, with the marker that opens it. Blocks may be nested."""
    blocks = []
    unclosed: list[tuple[int, Edge]] = []
    for number, line in enumerate(source.split("\n"), 1):
        edge = edge_in(line)
        if not edge:
            continue
        if edge.opens:
            unclosed.append((number, edge))
        elif unclosed and unclosed[-1][1].is_solution == edge.is_solution:
            start, opening = unclosed.pop()
            blocks.append((range(start, number + 1), opening))
        else:
            cure = f"Write `{BEGIN}` above it."
            raise KitError(f"{path}, line {number}: this ends a block that isn't open. {cure}")
    if unclosed:
        start, opening = unclosed[0]
        closing = END if opening.is_solution else "# END HIDDEN TESTS"
        raise KitError(f"{path}, line {start}: close this block with `{closing}`.")
    return blocks


def _marked_statements(source: str, path: Path) -> list[range]:
    """Return the lines of each statement that has a marker at the end of one of them."""
    marked = []
    for number, line in enumerate(source.split("\n"), 1):
        if _marks_a_line(line, is_python=True) and not line.lstrip().startswith("#"):
            marked.append(number)
    if not marked:
        return []
    index = index_of(parse(source, path))
    statements = []
    for number in marked:
        for statement in index.statements_at(number)[-1:]:
            start = first_line(statement)
            statements.append(range(start, (statement.end_lineno or start) + 1))
    return statements


def _outermost(ranges: list[range]) -> list[range]:
    """Return the ranges in order, with those that overlap joined."""
    joined: list[range] = []
    for lines in sorted(ranges, key=lambda lines: lines.start):
        if joined and lines.start < joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, lines.stop))
        else:
            joined.append(lines)
    return joined


def _replacement(cut: list[str], start: int, index: SourceIndex) -> list[str]:
    """Return the lines that stand in a template for those cut from line `start` on."""
    stated = []
    for line in cut:
        if line.strip() == INSTEAD:
            stated.append("")
        elif line.lstrip().startswith(INSTEAD):
            stated.append(line.replace(INSTEAD + " ", "", 1))
    if stated:
        return stated

    indent = cut[0][: len(cut[0]) - len(cut[0].lstrip())]
    owner = None
    for node in index.statements_at(start):
        if isinstance(node, Definition) and node.col_offset < len(indent):
            owner = node
    # Only in a function can a stub raise without stopping the import.
    if owner and not isinstance(owner, ast.ClassDef):
        return [indent + unwritten(owner.name)]
    starting = [node for node in index.statements_at(start) if node.lineno == start]
    variables = _variables_set(starting[0]) if starting else []
    if variables:
        return [indent + unset(variable) for variable in variables]
    if indent:
        return [indent + "pass  # Write this part, then delete this line."]
    return []


def _variables_set(statement: ast.stmt) -> list[str]:
    """Return the variables that an assignment sets. The index in `a[i] = 0` could be an answer."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return []
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return sorted(names_bound(node for target in targets for node in ast.walk(target)))
