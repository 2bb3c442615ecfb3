"""Results of students who were never graded, for tests of what is made from them."""

from dataclasses import replace

from helpers import assignment

from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.final_scores import ScoringRules
from autograder.classroom.grades import grade_of
from autograder.classroom.marks import StudentMarks
from autograder.results.explanation import Explanation
from autograder.results.sheet import Aspect, Mismatch, Place, Result, ScoreSheet
from autograder.submission.submission import Submission

A = assignment("checkpoint-a")
CODE = f"def top(pile):\n    return pile[0]  # {'long ' * 40}\n"


def student(number, name, code=CODE, message=f"Student 12 wrote\n  {'x' * 200}", **failure):
    """Loses 10 points for each of their `number`, in two tests that share a cause."""
    files = {"racko.py": code.encode(), "cards.py": b"SIZE = 10"}
    person = Person(name, f"90{number}00", f"s{number}@example.edu")
    entry = Entry(f"s{number}", [person], label=name, submission=Submission("racko.py", files))
    first = Result("a", "1", "A", 50, score=50 - 4 * number, passed=not number)
    first.explanation = Explanation(message)
    first.subject = "top"
    first.mismatch = Mismatch(Aspect.RETURNED, 1, 2)
    if number != 2:
        first.places = [Place("racko.py", 2, proven=True)]
    second = Result("b", "2", "B", 50, score=50 - 6 * number, passed=not number, follows="a")
    results = [replace(first, **failure), second]
    sheet = ScoreSheet("a", "A", results, answers={"Why": f"As {number}"})
    return entry, grade_of(entry.id, sheet, "")


def finals_of(grades):
    return ScoringRules().finals(grades, [StudentMarks() for _ in grades])
