"""Choose which of a student's attempts is graded."""

import re
from dataclasses import dataclass
from itertools import chain

from autograder.classroom.downloads.layouts import Piece
from autograder.course.assignment import Assignment
from autograder.errors import KitError, Ungradable
from autograder.submission.submission import Submission, find_submission
from autograder.submission.uploads import Upload, with_zips_opened

# Not from a syntax tree, since an attempt with a syntax error counts too.
DEFINED_NAME = re.compile(r"^(?:def|class) +(\w+)", re.M)


@dataclass
class Attempt:
    """What was handed in at one time: a submission, a problem in its place, or nothing."""

    time: str
    submission: Submission | None = None
    problem: Ungradable | None = None


def read_attempt(assignment: Assignment, time: str, pieces: list[Piece]) -> Attempt:
    """Return the attempt that these files and folders make up."""
    try:
        uploads = _uploads(pieces)
        if not uploads:
            return Attempt(time)
        return Attempt(time, find_submission(assignment, uploads))
    except Ungradable as problem:
        return Attempt(time, problem=problem)
    except KitError:
        raise
    except Exception as error:  # such as a loop of links, which mustn't stop the whole class
        message = f"The upload can't be read: {type(error).__name__}: {error}"
        return Attempt(time, problem=Ungradable(message, "Unreadable upload"))


def attempt_to_grade(assignment: Assignment, attempts: list[Attempt]) -> Attempt:
    """Return the newest attempt that holds a program, or else the newest that says why not.

    `attempts` has the newest first.
    """
    programs = [attempt for attempt in attempts if attempt.submission]
    if len(programs) > 1:  # a helper file handed in afterwards is no new version of the program
        for attempt in programs:
            if attempt.submission and _is_on_task(assignment, attempt.submission):
                return attempt
    problems = [attempt for attempt in attempts if attempt.problem]
    return (programs or problems or attempts)[0]


def remark_on(graded: Attempt, attempts: list[Attempt]) -> str:
    """Return what staff should know of the choice among several attempts, or ""."""
    if len(attempts) == 1 or not graded.submission:
        return ""
    which = "the last" if graded is attempts[0] else "the last that holds a program"
    remark = f"Of {len(attempts)} attempts, {which} is graded."
    if not all(re.match(r"\d{4}-", attempt.time) for attempt in attempts):
        remark += " Their dates can't be read, so check which came last."
    return remark


def _uploads(pieces: list[Piece]) -> list[Upload]:
    in_folders = []
    files = []
    for piece in pieces:
        if piece.item.is_folder:
            in_folders += piece.item.inside()
        elif piece.file:
            files.append(piece.item.as_file(piece.file))
    return in_folders + with_zips_opened(chain.from_iterable(files))


def _is_on_task(assignment: Assignment, submission: Submission) -> bool:
    """Return whether a submission defines any function or class that the template does."""
    asked_for = DEFINED_NAME.findall(assignment.template_file(submission.main))
    return not set(asked_for).isdisjoint(DEFINED_NAME.findall(submission.source()))
