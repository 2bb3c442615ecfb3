"""One budget covers the candidates and the proofs."""

from helpers import edited
from repair.labs import (
    SOLUTION,
    course_in,
    repair_of,
)

from autograder.grading.scope import Scope
from autograder.grading.suite import with_suite
from autograder.repair import search
from autograder.repair.budget import Budget
from autograder.repair.proofs import Prover
from autograder.sandbox.inside.protocol import Ending
from autograder.student.session import Session
from autograder.submission.submission import submission_of


def test_time_under_the_ceiling_ends_the_prefilter_first_and_then_the_proofs():
    budget = Budget(tests=1, processes=4, student_seconds=100)
    ceiling = budget.seconds_left
    budget.spend(seconds=0.6 * ceiling)
    assert budget.steps > 0
    budget.spend(seconds=0.2 * ceiling)
    assert (budget.steps, budget.covers_proofs(1)) == (0, True)
    budget.spend(seconds=0.3 * ceiling)
    assert not budget.covers_proofs(1)


def test_a_search_that_runs_out_says_so(lab, monkeypatch):
    monkeypatch.setattr("autograder.repair.budget.STEPS", -30_000)
    assert repair_of(lab, edited(SOLUTION, "+= number", "-= number + 1")) == search.Repair(
        ran_out=True
    )


def test_a_proof_that_hangs_gets_only_what_is_left(tmp_path):
    lab = course_in(tmp_path, seconds=20)
    budget = Budget(tests=2, processes=5, student_seconds=0)
    budget.spend(seconds=budget.seconds_left - 0.4)
    endless = edited(SOLUTION, "start -= 1", "steps.pop()")
    with Session(lab, submission_of(lab, SOLUTION)) as session:

        def prove(suite):
            prover = Prover(
                session, lambda copy, *_: suite.grade(copy, Scope(explain=False)), budget
            )
            return prover.run({"lab.py": endless}, [], False)[1]

        evidence = with_suite(lab, False, prove)
    outcome = evidence["test_lab.py::test_count_down"].attempts[0].outcome
    assert outcome.ending is Ending.TIMEOUT
    assert outcome.seconds <= 0.2
