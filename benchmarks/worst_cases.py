"""Time the gradings that have a budget to keep, each as a share of that budget.

Usage: taskset -c 0 python benchmarks/worst_cases.py
"""

import re
import time
from collections.abc import Iterator

from autograder.course.assignment import Assignment, Course
from autograder.course.text import read_text
from autograder.grading.grade import grade
from autograder.submission.submission import submission_of

GRADESCOPE_SECONDS = 600
SLOW = """
    start = __import__("time").process_time()
    while __import__("time").process_time() < start + 0.012:
        pass
    return """


def programs() -> Iterator[tuple[Assignment, str, str]]:
    a, b, c = (Course().assignment(f"checkpoint-{letter}") for letter in "abc")
    for assignment in (a, b, c):
        looping = re.sub(r"raise NotImpl.*", "while True: pass", read_text(assignment.template))
        yield assignment, "an endless loop in every function", looping
    yield c, "the champion", read_text(c.reference)
    slow = read_text(c.package / "slot_rule.py").replace("\n    return home(", SLOW + "home(")
    yield c, "a strategy that is slow but never forfeits", slow


def main() -> None:
    for assignment, kind, source in programs():
        start = time.perf_counter()
        sheet = grade(assignment, submission_of(assignment, source))
        seconds = time.perf_counter() - start
        share = f"{seconds / GRADESCOPE_SECONDS:.3f} of Gradescope's limit"
        print(f"{assignment.name}, {kind}: {seconds:.1f} s, {share}, score {sheet.score:g}")


if __name__ == "__main__":
    main()
