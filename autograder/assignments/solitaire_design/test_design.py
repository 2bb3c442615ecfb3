"""The design is read from its syntax tree, then run once."""

from gradescope_utils.autograder_utils.decorators import weight

from autograder.api import Ending, Failure, shortened

from . import checks
from .outline import Outline

MOST_FINDINGS = 8
QUESTION = "Is each function worth having, and does it have one purpose?"
NO_DESIGN = "There is no design to check yet. Write main, and a stub for each function it calls."
EXAMPLE = "These are the functions of the guessing game. Hand in a design for Solitaire Rack-O."


def outline_of(student):
    skeleton = student.assignment.template_file(student.assignment.settings.file)
    return Outline(student.source, student.tree, skeleton)


def design_of(student):
    """With no functions, most checks would pass for want of anything to check."""
    design = student.once(outline_of)
    if not design.others:
        raise Failure(NO_DESIGN, "No functions besides main")
    example = student.assignment.template_file("design-guess.py")
    if all(f"def {function.name}(" in example for function in design.others):
        raise Failure(EXAMPLE, "The worked example handed in")
    return design


def expect_none(student, check, mistake):
    findings = sorted(set(check(design_of(student))))
    source, lines = student.source.split("\n"), []
    for line, finding in findings[:MOST_FINDINGS]:
        lines += [
            f"Line {line}: {shortened(finding)}",
            f"    {shortened(source[line - 1].strip())}",
        ]
    if len(findings) > MOST_FINDINGS:
        lines.append(f"There are {len(findings) - MOST_FINDINGS} more like these.")
    if findings:
        raise Failure("\n".join(lines), mistake)


def call_tree(design):
    rows, shown = [], set()
    reached = design.call_tree()
    unreached = [f for f in design.others if f not in {function for _, function in reached}]
    for depth, function in reached + [(0, function) for function in unreached]:
        indent = "    " * min(depth, 8) + "  "
        where = "see above" if function in shown else f"line {function.line}"
        where += ", never called" if function in unreached else ""
        rows.append(f"{indent}{function.name}({', '.join(function.parameters)})  [{where}]")
        if function not in shown:
            rows.append(f"{indent}  # {shortened(design.comment(function) or '(no comment)')}")
        shown.add(function)
    return "\n".join(rows)


@weight(25)
def test_main(student):
    """main is complete, and has the game loop"""
    student.show_staff(QUESTION, call_tree(design_of(student)))
    expect_none(student, checks.main_is_complete, "main is incomplete")


@weight(15)
def test_several_functions(student):
    """There are at least three other functions"""
    expect_none(student, checks.several_functions, "Too few functions")


@weight(10)
def test_reached(student):
    """main reaches every function"""
    expect_none(student, checks.all_reached, "Function never called")


@weight(5)
def test_parameters(student):
    """Functions get what they need through parameters"""
    expect_none(student, checks.have_parameters, "Parameter missing")


@weight(15)
def test_comments(student):
    """Each function has a comment or a docstring"""
    expect_none(student, checks.have_comments, "Comment missing")


@weight(5)
def test_returns(student):
    """Each function has a return"""
    expect_none(student, checks.have_returns, "return missing")


@weight(5)
def test_used_results(student):
    """A function whose result is used returns a value"""
    expect_none(student, checks.used_results_exist, "Result used but not returned")


@weight(5)
def test_calls(student):
    """Each call matches its def"""
    expect_none(student, checks.calls_match, "Call doesn't match its def")


@weight(5)
def test_results_kept(student):
    """Returned values are kept or used"""
    expect_none(student, checks.results_are_kept, "Returned value thrown away")


@weight(10)
def test_runs(student):
    """The file runs without an error"""
    design = design_of(student)
    run = student.converse()
    # Stubs give the same answer every time, so a game that never ends is no fault.
    if run.ending in (Ending.WAITING, Ending.TIMEOUT, Ending.FLOODED, Ending.MEMORY):
        return
    run.expect_finished()
    if "main" not in run.used:
        where = f"Line {design.main.line}: " if design.main else ""
        cure = "End the file with a call of main(), as design-guess.py does."
        run.fail(f"{where}main never runs. {cure}", "main never called")
