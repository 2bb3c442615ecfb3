"""Run a design: once as it is, and then with stubs that give other answers."""

import ast
from pathlib import Path

from autograder.api import (
    Conversation,
    Ending,
    Failure,
    Student,
    names_bound,
    names_read,
    shortened,
)

from .design import Design, Function
from .findings import Finding, failure_for
from .stub_checks import why_not_called
from .syntax import line_of

DRIVER = Path(__file__).with_name("trial_driver.py")
# Stubs give the same answer every time, so a game that never ends is no fault.
NEVER_ENDED = (Ending.TIMEOUT, Ending.FLOODED, Ending.MEMORY)
# What a made-up list that is too short, or that nothing refills, leads to.
MADE_UP_VALUE_ERRORS = ("IndexError", "KeyError", "ValueError", "ZeroDivisionError")
OTHER_ANSWERS = (
    "A plain run doesn't get this far, so the checker tried the design with other answers from "
    "the stubs and the keyboard."
)


def run_as_it_is(student: Student, design: Design) -> None:
    """Check that the file calls main, and doesn't crash through a fault of its own."""
    run = student.converse()
    if run.ending is Ending.CRASHED:
        _judge_crash(student, design, run)
    elif not run.waiting and run.ending not in NEVER_ENDED:
        run.expect_finished()

    main = design.main
    started = [function for _, function in design.call_tree(from_top=True)]
    if main and main not in started:
        message = "main never runs. End the file with a call of main(), as design-guess.py does."
        finding = why_not_called(design, [None]).get(main, Finding(main.line, message))
        raise failure_for(student, [finding], "main never called")


def run_with_other_answers(student: Student, reported: list[int]) -> None:
    """Check the other branches, and the code after the loop, but not the lines `reported`."""
    call = student.drive(DRIVER, "try_out", student.source, reported, what="The design", load=False)
    if call.ending is Ending.CRASHED and call.outcome.frames:
        try:
            call.expect_finished()
        except Failure as failure:
            failure.screen = ""  # It is of games that the student never played.
            failure.advise(OTHER_ANSWERS)
            raise


def _judge_crash(student: Student, design: Design, run: Conversation) -> None:
    """Fail for a crash, unless finished stubs would have prevented it."""
    outcome = run.outcome
    plays_again = any(design.main in design.used_by(function) for function in design.reached)
    if outcome.error == "RecursionError" and plays_again:
        return
    line = outcome.frames[-1].line if outcome.frames else 0
    origins = _values_from_stubs(design)
    on_line = names_read(node for node in design.nodes if line_of(node) == line)
    on_line.sort(key=lambda name: name.col_offset)
    suspects = [name.id for name in on_line if name.id in origins]
    if outcome.error not in MADE_UP_VALUE_ERRORS or not suspects:
        run.expect_finished()
        return

    variable = next((name for name in suspects if origins[name]), suspects[0])
    stub = origins[variable]
    origin = f", which comes from {stub.name} (line {stub.line})" if stub else ""
    error = shortened(f"{outcome.error}: {outcome.detail}")
    student.note(
        f"When the design runs, line {line} stops it with {error}. That line uses "
        f"{variable}{origin}. Your stubs don't make, fill or change anything for real yet, so "
        "this costs no points."
    )


def _values_from_stubs(design: Design) -> dict[str, Function | None]:
    """Return the variables that a stub may make or change, each with the one that makes it."""
    changeable = names_bound(node for node in design.top_level if not isinstance(node, ast.alias))
    for stub in design.stubs:
        changeable.update(stub.parameters)
    origins: dict[str, Function | None] = {}
    for mention, stub in design.mentions:
        call = design.parents[mention]
        changeable.update(name.id for name in names_read(ast.walk(call)))
        statement = design.parents.get(call)
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            for variable in names_bound(ast.walk(statement)):
                origins.setdefault(variable, stub)
    for variable in changeable:
        origins.setdefault(variable, None)

    # A value that is made from one of those, such as deck[:10], has the same origin.
    for node in design.nodes:
        if isinstance(node, ast.Assign):
            sources = [name.id for name in names_read(ast.walk(node)) if name.id in origins]
            if sources:
                for variable in names_bound(ast.walk(node)):
                    origins.setdefault(variable, origins[sources[0]])
    return origins
