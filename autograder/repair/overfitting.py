"""Recognise edits that would pass the tests without mending anything."""

import ast
import re
from collections.abc import Callable, Iterator

from autograder.course.source_edits import Source
from autograder.course.source_index import (
    Definition,
    block_nodes,
    index_of,
    names_bound,
    names_read,
)
from autograder.repair.prefilter import Coverage, Prefilter
from autograder.repair.probes import Probe, outcome_of
from autograder.repair.program import Edit, Program, edited
from autograder.results.sheet import Aspect
from autograder.sandbox.inside.protocol import Ending

RAISE = re.compile(r"(?m)(?:^|:)\s*(?:raise|assert)\b")
EMPTY_VALUE = re.compile(r"(bool|int|float|str|list|tuple|set|dict)\(\)")
COMPUTED = ""


def drops_the_work(before: Program, after: Program, coverage: Callable[[], list[Coverage]]) -> bool:
    """Return whether a function has come to do without its input, or to give the tests a constant.

    `coverage` gives what the tests run of the program `after`.
    """
    for piece, old, new in _changed_functions(before, after):
        if _count_inputs(new) < _count_inputs(old):
            return True
        results = _results_of(new)
        has_input = old.args.args or {name.id for name in names_read(ast.walk(old))} - {"print"}
        if not has_input or set(results.values()) == set(_results_of(old).values()):
            continue
        ran = {line for each in coverage() for line in each.lines_in(piece)}
        given = {results[line] for line in results if line in ran}
        if len(given) == 1 and given != {COMPUTED}:
            return True
    return False


def changes_the_question(
    prefilter: Prefilter, before: Program, after: Program, goals: list[Probe]
) -> bool:
    """Return whether a test now passes other arguments, as it takes them from data in the file."""
    pieces = zip(prefilter.layout.pieces, before, after, strict=True)
    if all(piece.name or old == new for piece, old, new in pieces):
        return False
    pairs = zip(prefilter.coverage(before, goals), prefilter.coverage(after, goals), strict=True)
    return any(old.calls and old.calls[:1] != new.calls[:1] for old, new in pairs)


def stands_in_for_a_later_line(before: Program, after: Program) -> bool:
    """Return whether a variable is now set in vain, as a later line of the top level replaces it.

    Such an edit helps only while that line crashes, which a notebook outlives.
    """
    in_vain = _set_in_vain(after)
    return bool(in_vain and in_vain - _set_in_vain(before))


def only_crashes(prefilter: Prefilter, program: Program, edit: Edit, goals: list[Probe]) -> bool:
    """Return whether an edit passes each goal by a new crash, which may pass for an error exit.

    A crash that comes from the student's own `raise` is meant.
    """
    if any(_may_want_error(goal) for goal in goals):
        return False
    for goal, replies in prefilter.replay_all(program, goals, edit).items():
        new = outcome_of(replies)
        if new.ending is not Ending.CRASHED or new.error_kinds == goal.attempt.outcome.error_kinds:
            return False
    if not RAISE.search("".join(program)):
        return True
    lines = _lines_run(prefilter, edited(program, edit), goals[:1])
    return not any(RAISE.search(line) for line in lines)


def dodges_crash(prefilter: Prefilter, program: Program, edit: Edit, probes: list[Probe]) -> bool:
    """Return whether the line on which the first probe crashed is now reached by none of them.

    This is only asked of a whole program with no expectations, which may pass by doing nothing.
    """
    goal = probes[0]
    outcome = goal.attempt.outcome
    layout = prefilter.layout
    frames = [frame for frame in outcome.frames if frame.file in layout.trees]
    if goal.subject or not (goal.blind and outcome.ending is Ending.CRASHED and frames):
        return False
    file, line, _ = frames[-1]
    if (layout.pieces[edit.piece].file, layout.line_in_file(program, edit)) == (file, line):
        return False
    lines = goal.attempt.context.submission.source(file).split("\n")
    code = lines[line - 1].strip() if 0 < line <= len(lines) else ""
    if not code or code not in "".join(program):  # an earlier edit has mended it
        return False
    return code not in _lines_run(prefilter, edited(program, edit), probes)


def _set_in_vain(program: Program) -> set[str]:
    """Return the variables that the top level sets again before anything reads them."""
    try:
        statements = Source("\n".join(program)).tree.body
    except SyntaxError:
        return set()
    unread: set[str] = set()
    in_vain = set()
    for statement in statements:
        unread -= {name.id for name in names_read(ast.walk(statement))}
        if isinstance(statement, ast.Assign):
            targets = names_bound(node for each in statement.targets for node in ast.walk(each))
            in_vain |= targets & unread
            unread |= targets
    # A function may read a variable at any time.
    definitions = [each for each in statements if isinstance(each, Definition)]
    return in_vain - {name.id for each in definitions for name in names_read(ast.walk(each))}


def _changed_functions(
    before: Program, after: Program
) -> Iterator[tuple[int, ast.FunctionDef, ast.FunctionDef]]:
    """Yield the piece and the two versions of each function that differs."""
    for piece, (old_text, new_text) in enumerate(zip(before, after, strict=True)):
        if old_text == new_text:
            continue
        for old, new in zip(_functions_in(old_text), _functions_in(new_text), strict=False):
            if old.name == new.name and ast.dump(new) != ast.dump(old):
                yield piece, old, new


def _functions_in(text: str) -> list[ast.FunctionDef]:
    try:
        nodes = index_of(Source(text).tree).nodes
    except SyntaxError:
        return []
    return [node for node in nodes if isinstance(node, ast.FunctionDef)]


def _results_of(function: ast.FunctionDef) -> dict[int, str]:
    """Return, by the line of each `return`, the text of its constant or else COMPUTED."""
    results = {}
    for node in block_nodes(function.body):
        if isinstance(node, ast.Return):
            text = ast.unparse(node.value) if node.value else "None"
            is_constant = EMPTY_VALUE.fullmatch(text) or not names_read(ast.walk(node))
            results[node.lineno] = text if is_constant else COMPUTED
    return results


def _count_inputs(function: ast.FunctionDef) -> int:
    """Return how many things a function draws on, among its parameters, files and the keyboard."""
    used = {name.id for name in names_read(ast.walk(function))}
    updated = [node.target for node in ast.walk(function) if isinstance(node, ast.AugAssign)]
    used |= {target.id for target in updated if isinstance(target, ast.Name)}
    parameters = {parameter.arg for parameter in function.args.args}
    # A function with parameters may have no business with the keyboard, so it may give that up.
    sources = {"open"} if parameters else {"open", "input"}
    return len(used & (parameters | sources))


def _may_want_error(goal: Probe) -> bool:
    return goal.checks(Aspect.RAISED) or (goal.blind and bool(goal.subject))


def _lines_run(prefilter: Prefilter, program: Program, probes: list[Probe]) -> set[str]:
    """Return the text of each line that these probes run."""
    if prefilter.budget.steps <= 0:
        probes = probes[:1]
    found = set()
    for coverage in prefilter.coverage(program, probes):
        for piece, text in enumerate(program):
            ran = coverage.lines_in(piece)
            found |= {line.strip() for n, line in enumerate(text.split("\n"), 1) if n in ran}
    return found
