"""Recognise edits that would pass the tests without mending anything."""

import ast
import re
from collections.abc import Iterator

from autograder.course.source_edits import Source
from autograder.course.source_index import block_nodes, index_of, names_read
from autograder.repair.prefilter import Prefilter
from autograder.repair.probes import Probe, outcome_of
from autograder.repair.program import Edit, Program, edited
from autograder.results.sheet import Aspect
from autograder.sandbox.inside.protocol import Ending

RAISE = re.compile(r"(?m)(?:^|:)\s*(?:raise|assert)\b")


def drops_the_work(before: Program, after: Program) -> bool:
    """Return whether a function has come to return a constant, or to do without its input."""
    return any(
        _has_become_constant(old, new) or _count_inputs(new) < _count_inputs(old)
        for _, old, new in _changed_functions(before, after)
    )


def bypasses_the_work(
    prefilter: Prefilter, before: Program, after: Program, probes: list[Probe]
) -> bool:
    """Return whether a new `return` gives the probes one constant in place of a computed result."""
    for piece, old, new in _changed_functions(before, after):
        old_results = {_constant_of([node]) for node in _returns_in(old)}
        new_results = {_constant_of([node]) for node in _returns_in(new)}
        if None not in old_results or new_results <= old_results:
            continue
        ran = {line for each in prefilter.coverage(after, probes) for line in each.lines_in(piece)}
        if _constant_of([node for node in _returns_in(new) if node.lineno in ran]):
            return True
    return False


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


def _has_become_constant(old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Return whether an edit leaves a function with one result, where it had something to work out.

    That is so unless the function never had any input, or always had that same result.
    """
    constant = _only_result(new)
    if constant is None or constant == _only_result(old):
        return False
    names = {name.id for name in names_read(ast.walk(old))}
    return bool(old.args.args or names - {"print"})


def _only_result(function: ast.FunctionDef) -> str | None:
    """Return the text of the constant that a function returns on every path, if it has one."""
    return _constant_of(_returns_in(function)) if _always_returns(function.body) else None


def _returns_in(function: ast.FunctionDef) -> list[ast.Return]:
    return [node for node in block_nodes(function.body) if isinstance(node, ast.Return)]


def _constant_of(returns: list[ast.Return]) -> str | None:
    """Return the text of the constant that all of these give, if there is one."""
    results = {ast.unparse(node.value) if node.value else "None" for node in returns}
    if len(results) != 1 or names_read(ast.walk(returns[0])):
        return None
    return results.pop()


def _always_returns(block: list[ast.stmt]) -> bool:
    for statement in block:
        if isinstance(statement, ast.Return):
            return True
        if isinstance(statement, ast.If):
            branches = (statement.body, statement.orelse)
            if all(_always_returns(branch) for branch in branches):
                return True
    return False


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
