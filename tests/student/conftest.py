"""A program with something for each kind of check, and a Student for it."""

from dataclasses import replace

import pytest
from helpers import (
    assignment,
)

from autograder.course.settings import Output
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

SOURCE = """\
import json, sys

class Broke(ValueError):
    pass

def third(n):
    return [n / 3, {"twice": (2 * n / 3,)}]

def fail(how):
    if how == "own":
        raise Broke("no money left")
    if how == "exit":
        sys.exit(1)
    return {"library": lambda: json.loads(""), "key": lambda: {}[1], "not": lambda: 5}[how]()

def unwritten():
    raise NotImplementedError("Write unwritten, then delete this line.")

def shout(source, target):
    open(target, "w").write(open(source).read().upper())

def count(n):
    print("x" * 2000, *range(n))

if __name__ == "__main__":
    if sys.argv[1:] == ["log"]:
        log = open("log.txt", "a")
        log.write("never closed\\n")
    elif sys.argv[1:] == ["link"]:
        import os
        os.symlink("racko.py", "log.txt")
    else:
        exec(sys.argv[1])
"""


@pytest.fixture(scope="module")
def session():
    racko = assignment("checkpoint-a")
    plain = replace(racko, settings=replace(racko.settings, output=Output()))
    with Session(plain, submission_of(plain, SOURCE)) as session:
        assert session.load()
        yield session


@pytest.fixture
def student(session):
    yield Student(session)
    session.end_cases()
