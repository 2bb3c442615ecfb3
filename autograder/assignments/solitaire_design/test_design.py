"""The design is read from its syntax tree, then run."""

from gradescope_utils.autograder_utils.decorators import partial_credit, weight

from autograder.api import Failure, shortened

from . import checks, main_checks, trials
from .findings import counted, failure_for
from .outline import Outline

QUESTION = "Is each function worth having, and does it have one purpose?"
NO_DESIGN = "There is no design to check yet. Write main, and a stub for each function it calls."
EXAMPLE = "These are the functions of the guessing game. Hand in a design for Solitaire Rack-O."
OF_THE_WHOLE = (main_checks.main_is_complete, checks.several_functions)
OF_CALLS = (checks.calls_match, checks.used_results_exist, checks.all_reached)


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


def judge(student, set_score, points, check, mistake):
    """Each finding has its cost. A check of the functions needs enough of them to check."""
    design = design_of(student)
    findings = sorted(set(check(design)))
    share = 1 if check in OF_THE_WHOLE else min(len(design.others) / checks.FEWEST_FUNCTIONS, 1)
    set_score(int(share * max(points - sum(finding.cost for finding in findings), 0)))
    if findings:
        failure = failure_for(student, findings, mistake)
        failure.subject = check.__name__
        raise failure
    if share < 1:
        has = counted(len(design.others), "function")
        failure = Failure(f"With only {has} to check, this test earns only part of its points.")
        failure.mistake, failure.used = "Too few functions", [checks.several_functions.__name__]
        raise failure


def call_tree(design):
    rows, shown = [], set()
    reached = design.call_tree()
    unreached = [function for function in design.others if function not in design.reached]
    for depth, function in reached + [(0, function) for function in unreached]:
        indent = "    " * min(depth, 8) + "  "
        where = "see above" if function in shown else f"line {function.line}"
        where += "" if function in design.reached else ", never called"
        rows.append(f"{indent}{function.name}({', '.join(function.parameters)})  [{where}]")
        if function not in shown:
            rows.append(f"{indent}  # {shortened(design.comment(function) or '(no comment)')}")
        shown.add(function)
    return "\n".join(rows)


@partial_credit(25)
def test_main(student, set_score=None):
    """main is complete, and has the game loop"""
    student.show_staff(QUESTION, call_tree(design_of(student)))
    judge(student, set_score, 25, main_checks.main_is_complete, "main is incomplete")


@partial_credit(15)
def test_several_functions(student, set_score=None):
    """There are at least three other functions"""
    judge(student, set_score, 15, checks.several_functions, "Too few functions")


@partial_credit(10)
def test_reached(student, set_score=None):
    """main reaches every function"""
    judge(student, set_score, 10, checks.all_reached, "Function never called")


@partial_credit(5)
def test_parameters(student, set_score=None):
    """Functions get what they need through parameters"""
    judge(student, set_score, 5, checks.have_parameters, "Parameter missing")


@partial_credit(15)
def test_comments(student, set_score=None):
    """Each function has a comment or a docstring"""
    judge(student, set_score, 15, checks.have_comments, "Comment missing")


@partial_credit(5)
def test_returns(student, set_score=None):
    """Each function has a return"""
    judge(student, set_score, 5, checks.have_returns, "return missing")


@partial_credit(5)
def test_used_results(student, set_score=None):
    """A function whose result is used returns a value"""
    judge(student, set_score, 5, checks.used_results_exist, "Result used but not returned")


@partial_credit(5)
def test_calls(student, set_score=None):
    """Each call matches its def"""
    judge(student, set_score, 5, checks.calls_match, "Call doesn't match its def")


@partial_credit(5)
def test_results_kept(student, set_score=None):
    """Returned values are kept or used"""
    judge(student, set_score, 5, checks.results_are_kept, "Returned value thrown away")


@weight(10)
def test_runs(student):
    """The file runs without an error"""
    design = design_of(student)
    trials.run_as_it_is(student, design)
    told = {finding.line for check in OF_CALLS for finding in check(design)}
    trials.run_with_other_answers(student, sorted(told))
