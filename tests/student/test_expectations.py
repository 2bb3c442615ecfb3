"""Each kind of check: what it accepts, what it refuses, and what it says."""

from dataclasses import replace

import pytest
from helpers import (
    failure_of,
    student_of,
)

from autograder.api import Failure
from autograder.results.sheet import Aspect, Mismatch
from autograder.student.expectations import Expectation


def test_an_expected_exception_may_be_a_subclass_or_the_students_own(student):
    student.call("fail", "own").expect_raises(ValueError, saying="money")
    student.call("fail", "own").expect_raises("Broke")
    student.call("fail", "library").expect_raises(ValueError)
    student.call("fail", "exit").expect_raises(SystemExit)


def test_a_tolerance_reaches_any_depth(student, snapshot):
    call = student.call("third", 1)
    call.expect_returned([0.333, {"twice": (0.667,)}], within=0.001)
    failure = failure_of(call.expect_returned, [0.333, {"twice": (0.66,)}], within=0.001)
    assert failure.mismatch.aspect is Aspect.RETURNED
    assert failure.message == snapshot


@pytest.mark.parametrize(
    ("call", "wanted", "mistake"),
    [
        (("fail", "not"), (ValueError,), "No exception"),
        (("fail", "key"), (ValueError,), "Crash with KeyError"),
        (("fail", "exit"), (Exception,), "Ends the program"),
        (("fail", "own"), (ValueError, "debt"), "Other message"),
        (("fail", 1, 2), (TypeError,), "Other parameters"),
        (("unwritten",), (RuntimeError,), "Not written yet"),
        (("absent",), (Exception,), "Function missing"),
    ],
)
def test_anything_else_is_not_the_expected_exception(student, call, wanted, mistake, snapshot):
    failure = failure_of(student.call(*call).expect_raises, *wanted)
    assert failure.mistake == mistake
    assert failure.message == snapshot


ODD = "input('even or odd? '); print('odd', 3.14159)"


def test_what_is_printed_is_looked_for_in_order_and_outside_prompts(student):
    run = student.run([ODD], typed=["7"])
    run.expect_printed("odd", 3.14, within=0.01)
    run.expect_not_printed("even", 7)
    student.call("count", 3).expect_printed(0, 1, 2)
    assert run.mismatches(run.outcome) == []


@pytest.mark.parametrize(
    ("code", "check", "wanted", "mistake"),
    [
        (ODD, "expect_printed", ["even"], "Output missing"),
        (ODD, "expect_printed", [3.14159, "odd"], "Output missing"),
        (ODD, "expect_not_printed", ["odd"], "Extra output"),
        ("print('Total:', 184)", "expect_printed", ["Total", 183], "Wrong number printed"),
        ("pass", "expect_printed", [183], "Output missing"),
        ("raise SystemExit(3)", "expect_finished", [], "Ends the program"),
    ],
    ids=["in a prompt", "out of order", "unwanted", "other number", "nothing", "status"],
)
def test_wrong_output(student, code, check, wanted, mistake, snapshot):
    failure = failure_of(getattr(student.run([code], typed=["7"]), check), *wanted)
    assert failure.mistake == mistake
    assert failure.message == snapshot


def test_the_right_output_before_a_crash_is_not_enough(student):
    failure = failure_of(student.run(["print(1); 1/0"]).expect_printed, 1)
    assert failure.mistake == "Crash with ZeroDivisionError"


@pytest.mark.parametrize(
    ("expected", "mistake"),
    [("ONE\n2\nTHREE\nFOUR\n", "File differs"), (b"OX", "File differs")],
    ids=["text", "bytes"],
)
def test_a_file_that_differs(student, expected, mistake, snapshot):
    student.give({"in.txt": "one\ntwo\nthree\n"})
    failure = failure_of(
        student.call("shout", "in.txt", "out.txt").expect_file, "out.txt", expected
    )
    assert (failure.mistake, failure.mismatch.name) == (mistake, "out.txt")
    assert failure.message == snapshot


@pytest.mark.parametrize(
    "code",
    ["pass", "open('B.txt', 'w')", "open('a.txt', 'w').write('x' * 3_000_000)"],
    ids=["none", "other name", "too large"],
)
def test_a_file_that_is_not_there(student, code, snapshot):
    failure = failure_of(student.run([code]).file, "a.txt")
    assert failure.mistake == "File not written"
    assert failure.message == snapshot


def test_arguments_are_checked_by_name_however_they_were_given():
    with student_of("def check_racko(rack):\n    rack.sort()\n") as student:
        for call in (student.call("check_racko", [2, 1]), student.call("check_racko", rack=[2, 1])):
            call.expect_after(rack=[1, 2])
            mismatch = failure_of(call.expect_unchanged, "rack").mismatch
            assert mismatch == Mismatch(Aspect.ARGUMENT, [2, 1], [1, 2], "rack")


def test_the_checks_on_record_judge_another_outcome_as_the_test_would(student):
    near, far = (student.run([f"print('Pi', {number})"]) for number in (3.141, 3.2))
    wrong = student.run(["print('Pi', 4)"])
    failure = failure_of(wrong.expect_printed, "Pi", 3.14, within=0.01)
    assert wrong.mismatches(wrong.outcome) == [failure.mismatch]
    assert wrong.mismatches(near.outcome) == []
    assert [each.progress for each in wrong.mismatches(far.outcome)] == [0.5]
    crashed = student.run(["print('Pi', 3.14); 1 / 0"])
    assert [each.aspect for each in wrong.mismatches(crashed.outcome)] == [Aspect.ENDING]


def test_a_new_check_is_one_class(student):
    class Shorter(Expectation):
        def check(self, outcome):
            return Mismatch(self.aspect, 1, len(outcome.value)) if len(outcome.value) > 1 else None

        def failure(self, mismatch, attempt):
            return Failure(f"{attempt.what} gave {mismatch.actual} items.", "Too long")

    call = student.call("third", 3)
    failure = failure_of(call.expect_on_return, Shorter())
    assert (failure.mistake, failure.subject, failure.attempt) == ("Too long", "third", call)
    assert call.mismatches(replace(call.outcome, value=[1])) == []
