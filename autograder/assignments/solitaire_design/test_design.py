"""The design is read from its syntax tree, then run."""

from gradescope_utils.autograder_utils.decorators import partial_credit, weight

from autograder.api import Failure, shortened

from . import call_checks, main_checks, stub_checks, trials
from .design import Design
from .findings import counted, failure_for

QUESTION = "Is each function worth having, and does it have one purpose?"
NO_DESIGN = "There is no design to check yet. Write main, and a stub for each function it calls."
EXAMPLE = "These are the functions of the guessing game. Hand in a design for Solitaire Rack-O."
NO_CALLS = "Nothing calls any of your functions yet, so this test has nothing to check."
NO_RESULTS = (
    "main gets nothing back from any of your functions, so this test has nothing to check. "
    "Let a stub return what main needs to know, such as whether the game is over, and use that."
)

# The other checks earn their full points only with enough stubs to check.
WHOLE_DESIGN_CHECKS = (main_checks.main_is_complete, stub_checks.several_functions)
# What a design must have before a check can earn anything, and what to say if it hasn't.
NEEDS = {
    call_checks.calls_match: (call_checks.has_calls, NO_CALLS),
    call_checks.used_results_exist: (call_checks.has_results, NO_RESULTS),
    call_checks.results_are_kept: (call_checks.has_results, NO_RESULTS),
}
# A crash on a line that one of these finds fault with isn't charged again.
REPORT_CRASHES = (call_checks.calls_match, call_checks.used_results_exist, stub_checks.all_reached)


def read_design(student):
    """Return the student's file as a Design."""
    skeleton = student.assignment.template_file(student.assignment.settings.file)
    return Design(student.tree, student.source, skeleton)


def design_of(student):
    """Return the student's design, or fail if the file holds none of their own."""
    design = student.once(read_design)
    if not design.stubs:
        raise Failure(NO_DESIGN, "No functions besides main")
    example = student.assignment.template_file("design-guess.py")
    if all(f"def {stub.name}(" in example for stub in design.stubs):
        raise Failure(EXAMPLE, "The worked example handed in")
    return design


def judge(student, set_score, points, check, mistake):
    """Score one check: its points, less each finding's cost, for as much as there is to check."""
    design = design_of(student)
    findings = sorted(set(check(design)))
    share, shortfall = share_to_earn(design, check)
    cost = sum(finding.cost for finding in findings)
    set_score(int(share * max(points - cost, 0)))
    if findings:
        failure = failure_for(student, findings, mistake)
        failure.subject = check.__name__
        raise failure
    if shortfall:
        raise shortfall


def share_to_earn(design, check):
    """Return the share of its points that a check can earn, and a failure if that isn't all.

    Finding no fault is not enough: there must be something right for the check to find.
    """
    if check in WHOLE_DESIGN_CHECKS:
        return 1, None
    count = len(design.stubs_with_a_job)
    share = min(count / stub_checks.MIN_STUBS, 1)
    shortfall = None
    if share < 1:
        has = counted(count, "function")
        message = f"With only {has} to check, this test earns only part of its points."
        if count == 0:
            message = "No function says what it is for, so this test has nothing to check."
        shortfall = Failure(message, "Too few functions")
    if check in NEEDS:
        has_enough, message = NEEDS[check]
        if not has_enough(design):
            share = 0
            shortfall = shortfall or Failure(message, "Nothing to check")
    if shortfall:
        # If that check fails too, this one is listed under it.
        shortfall.used = [stub_checks.several_functions.__name__]
    return share, shortfall


def call_tree(design):
    """Return each function and its comment, indented under its caller, for staff to read."""
    unreached = [(0, stub) for stub in design.stubs if stub not in design.reached]
    lines = []
    shown = set()
    for depth, function in design.call_tree() + unreached:
        indent = "    " * min(depth, 8) + "  "
        where = "see above" if function in shown else f"line {function.line}"
        if function not in design.reached:
            where += ", never called"
        lines.append(f"{indent}{function.signature}  [{where}]")
        if function not in shown:
            lines.append(f"{indent}  # {shortened(design.comment(function) or '(no comment)')}")
        shown.add(function)
    return "\n".join(lines)


@partial_credit(25)
def test_main(student, set_score=None):
    """main is complete, and has the game loop"""
    student.show_staff(QUESTION, call_tree(design_of(student)))
    judge(student, set_score, 25, main_checks.main_is_complete, "main is incomplete")


@partial_credit(15)
def test_several_functions(student, set_score=None):
    """There are at least three other functions"""
    judge(student, set_score, 15, stub_checks.several_functions, "Too few functions")


@partial_credit(10)
def test_reached(student, set_score=None):
    """main reaches every function"""
    judge(student, set_score, 10, stub_checks.all_reached, "Function never called")


@partial_credit(5)
def test_parameters(student, set_score=None):
    """Functions get what they need through parameters"""
    judge(student, set_score, 5, stub_checks.have_parameters, "Parameter missing")


@partial_credit(15)
def test_comments(student, set_score=None):
    """Each function has a comment or a docstring"""
    judge(student, set_score, 15, stub_checks.have_comments, "Comment missing")


@partial_credit(5)
def test_returns(student, set_score=None):
    """Each function has a return"""
    judge(student, set_score, 5, stub_checks.have_returns, "return missing")


@partial_credit(5)
def test_used_results(student, set_score=None):
    """A function whose result is used returns a value"""
    judge(student, set_score, 5, call_checks.used_results_exist, "Result used but not returned")


@partial_credit(5)
def test_calls(student, set_score=None):
    """Each call matches its def"""
    judge(student, set_score, 5, call_checks.calls_match, "Call doesn't match its def")


@partial_credit(5)
def test_results_kept(student, set_score=None):
    """Returned values are kept or used"""
    judge(student, set_score, 5, call_checks.results_are_kept, "Returned value thrown away")


@weight(10)
def test_runs(student):
    """The file runs without an error"""
    design = design_of(student)
    trials.run_as_it_is(student, design)
    reported = {finding.line for check in REPORT_CRASHES for finding in check(design)}
    trials.run_with_other_answers(student, sorted(reported))
