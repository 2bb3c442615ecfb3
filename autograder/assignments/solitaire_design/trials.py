"""Run a design: once as it is, and then with stubs that give other answers."""

import ast
from pathlib import Path

from autograder.api import Conversation, Ending, Failure, Student, shortened

from .checks import why_not_called
from .findings import Finding, failure_for
from .outline import Function, Outline
from .syntax import names_bound, names_read

DRIVER = Path(__file__).with_name("trial_driver.py")
# What a list that is too short, or that nothing refills, leads to.
OF_PLACEHOLDERS = ("IndexError", "KeyError", "ValueError", "ZeroDivisionError")
OTHER_ANSWERS = (
    "A plain run doesn't get this far, so the checker tried the design with other answers from "
    "the stubs and the keyboard."
)


def run_as_it_is(student: Student, design: Outline) -> None:
    """Stubs give the same answer every time, so a game that never ends is no fault."""
    run = student.converse()
    if run.ending is Ending.CRASHED:
        _judge_crash(student, design, run)
    elif not (run.waiting or run.ending in (Ending.TIMEOUT, Ending.FLOODED, Ending.MEMORY)):
        run.expect_finished()
    if not design.main:
        return
    if not any(function is design.main for _, function in design.call_tree(from_top=True)):
        cure = "End the file with a call of main(), as design-guess.py does."
        finding = why_not_called([None], design).get(design.main)
        finding = finding or Finding(design.main.line, f"main never runs. {cure}")
        raise failure_for(student, [finding], "main never called")


def run_with_other_answers(student: Student, told: list[int]) -> None:
    """This reaches other branches, and the code after the loop. `told` lines have a finding."""
    call = student.drive(DRIVER, "try_out", student.source, told, what="The design", load=False)
    if call.ending is Ending.CRASHED and call.outcome.frames:
        try:
            call.expect_finished()
        except Failure as failure:
            failure.message = failure.message.partition("\nThe last lines")[0]
            failure.message += f"\n{OTHER_ANSWERS}"
            raise


def _judge_crash(student: Student, design: Outline, run: Conversation) -> None:
    error, frames = run.outcome.error, run.outcome.frames
    plays_again = any(design.main in design.used_by(function) for function in design.reached)
    if error == "RecursionError" and plays_again:
        return
    line = frames[-1].line if frames else 0
    makers = _up_to_the_stubs(design)
    read = names_read(node for node in design.parents if getattr(node, "lineno", 0) == line)
    names = [name.id for name in sorted(read, key=lambda name: name.col_offset)]
    names = sorted(filter(makers.__contains__, names), key=lambda name: not makers[name])
    if names and error in OF_PLACEHOLDERS:
        headline = shortened(f"{error}: {run.outcome.detail}")
        maker = makers[names[0]]
        source = f", which comes from {maker.name} (line {maker.line})" if maker else ""
        student.note(
            f"When the design runs, line {line} stops it with {headline}. That line uses "
            f"{names[0]}{source}. Your stubs don't make, fill or change anything for real yet, so "
            "this costs no points."
        )
        return
    run.expect_finished()


def _up_to_the_stubs(design: Outline) -> dict[str, Function | None]:
    """The names whose values a stub may make or change, each with its maker if it has one."""
    shared = [node for node in design.top if not isinstance(node, ast.alias)]
    names = names_bound(shared).union(*(function.parameters for function in design.others))
    makers: dict[str, Function | None] = {}
    for caller in [None, *design.all]:
        for mention, stub in design.mentions_in(caller):
            call = design.parents[mention]
            names |= {name.id for name in names_read(ast.walk(call))}
            if isinstance(statement := design.parents.get(call), ast.Assign | ast.AnnAssign):
                made = [name for name in names_bound(ast.walk(statement)) if name not in makers]
                makers |= dict.fromkeys(made, stub)
    makers = dict.fromkeys(names) | makers
    for node in ast.walk(design.tree):  # a value made from one of those, such as deck[:10]
        if isinstance(node, ast.Assign):
            for source in [name.id for name in names_read(ast.walk(node)) if name.id in makers]:
                made = [name for name in names_bound(ast.walk(node)) if name not in makers]
                makers |= dict.fromkeys(made, makers[source])
    return makers
