"""The one-line checks for a first course: what each accepts, what it refuses, and what it says."""

import re
from dataclasses import replace

import pytest
from helpers import assignment, student_of

from autograder.api import Dialogue, Failure, KitError
from autograder.course.settings import Output
from autograder.results.sheet import Aspect
from autograder.student.compare_values import same
from autograder.student.files import line_diff
from autograder.student.screens import find
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of
from autograder.tracing.annotate import add_evidence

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


def refusal(check, *args, **options):
    with pytest.raises(Failure) as caught:
        check(*args, **options)
    return caught.value


@pytest.mark.parametrize(
    ("expected", "actual", "alike"),
    [
        (1.0, 1.1, True),
        (1.0, 1.11, False),
        (4, 4.0, True),
        ([1, 2], [1, 3], False),
        (1.0, True, False),
        (1.0, "1.0", False),
        (1.0, float("nan"), False),
        (float("inf"), float("inf"), True),
        (1.0, 10**400, False),
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_tolerance_is_for_numbers_only(expected, actual, alike):
    assert same(expected, actual, within=0.1) == alike


def test_a_tolerance_reaches_any_depth_and_is_named(student):
    call = student.call("third", 1)
    call.expect_returned([0.333, {"twice": (0.667,)}], within=0.001)
    failure = refusal(call.expect_returned, [0.333, {"twice": (0.66,)}], within=0.001)
    assert failure.message.endswith("(0.66,)}], give or take 0.001.")
    assert call.mismatches(call.outcome) == [failure.mismatch]


def test_an_expected_exception_may_be_a_subclass_or_the_students_own(student):
    student.call("fail", "own").expect_raises(ValueError, saying="money")
    student.call("fail", "own").expect_raises("Broke")
    student.call("fail", "library").expect_raises(ValueError)
    student.call("fail", "exit").expect_raises(SystemExit)


@pytest.mark.parametrize(
    ("call", "wanted", "said"),
    [
        (("fail", "not"), (ValueError,), "fail('not') returned 5, but it should raise ValueError."),
        (("fail", "key"), (ValueError,), "should raise ValueError, but it crashed:\n  racko.py"),
        (("fail", "exit"), (Exception,), "but it ended the program"),
        (("fail", "own"), (ValueError, "debt"), "'no money left', but that should contain 'debt'"),
        (("fail", 1, 2), (TypeError,), "other parameters"),
        (("unwritten",), (RuntimeError,), "isn't written yet"),
        (("absent",), (Exception,), "no function called absent"),
    ],
)
def test_anything_else_is_not_the_expected_exception(student, call, wanted, said):
    assert said in refusal(student.call(*call).expect_raises, *wanted).message


def test_files_go_in_and_come_out_and_a_repeat_has_them_too(either_way):
    with student_of(SOURCE) as student:
        student.give({"data/in.txt": "one\ntwo\nthree\n"})
        call = student.call("shout", "data/in.txt", "out.txt")
        call.expect_file("out.txt", "ONE \r\nTWO\nTHREE\n\n")
        assert call.repeat()[-1].ending == "returned"
        failure = refusal(call.expect_file, "out.txt", "ONE\n2\nTHREE\nFOUR\n")
        assert (failure.mismatch.aspect, failure.mismatch.name) == (Aspect.FILE, "out.txt")
        assert [line.strip() for line in failure.message.split("\n")[1:]] == [
            "line 1 | ONE",
            "yours, line 2 | TWO",
            "expected | 2",
            "line 3 | THREE",
            "missing | FOUR",
        ]
        assert "byte 2 on" in refusal(call.expect_file, "out.txt", b"OX").message
        assert "it wrote out.txt" in refusal(call.file, "Out.csv").message


def test_each_run_starts_from_the_given_files_and_need_not_close_its_own(student, tmp_path):
    (tmp_path / "log.txt").write_text("first\n")
    student.give(tmp_path / "log.txt")
    for _ in range(2):
        student.run(["log"]).expect_file("log.txt", "first\nnever closed\n")
    assert Student(student.session).run(["log"]).file("log.txt") == "never closed\n"


def test_only_a_plain_file_that_was_written_counts(student):
    assert "but it doesn't" in refusal(student.run(["pass"]).file, "racko.py").message
    assert refusal(student.run(["link"]).file, "log.txt")
    run = student.run(["open('a', 'w').write('x' * 3_000_000); open('b', 'w').write('fits')"])
    assert "far too much" in refusal(run.file, "a").message
    assert run.file("b") == "fits"


def test_a_file_is_given_only_inside_the_folder(student):
    student.give({"../x": ""})
    with pytest.raises(KitError, match="a name like"):
        student.run(["pass"])


def test_a_long_diff_is_cut_and_shows_spaces():
    right = [str(n) for n in range(5000)]
    assert line_diff(right, right[:9] + right[10:]).split("|")[2].split()[0] == "9"
    assert "extra" not in line_diff(right, right[:9] + right[10:])
    assert line_diff(right, right[::-1]).endswith("and more differences below")
    assert "'a  b'" in line_diff(["a b"], ["a  b"])


@pytest.mark.parametrize(
    ("wanted", "text", "found"),
    [
        ("valid", "It is invalid.", False),
        ("valid", "It is valid.", True),
        ("Total: 5", "Total:5.", True),
        ("Total: 5", "Total: 5.5", False),
        ("5", "-5 15 0.5", False),
        ("a b", "ab", False),
        ("$5", "a$5", True),
        (5, "15 -5 5.5 0.5 .5 5,000", False),
        (5, "It is 5.", True),
        (5, "It is 5.00", True),
        (5, "from 1-5", True),
        (5, "Wait...5", True),
        (5, "[4,5,6]", True),
        (-5, "x=-5", True),
        (1234.5, "$1,234.50", True),
        (10**30 + 1, str(10**30), False),
        (re.compile(r"(?i)^done", re.M), "a\nDONE", True),
    ],
)
def test_text_and_numbers_are_found_whole(wanted, text, found):
    assert bool(find(wanted, text, 0, 0)) == found


def test_what_is_printed_is_looked_for_in_order_and_outside_prompts(student):
    run = student.run(["input('even or odd? '); print('odd', 3.14159)"], typed=["7"])
    run.expect_printed("odd", 3.14, within=0.01)
    run.expect_not_printed("even", 7)
    assert "`even` outside a prompt" in refusal(run.expect_printed, "even").message
    assert "`odd` after the number 3.14159" in refusal(run.expect_printed, 3.14159, "odd").message
    assert "prints `odd`, but it shouldn't" in refusal(run.expect_not_printed, "odd").message
    assert "crashed" in refusal(student.run(["print(1); 1/0"]).expect_printed, 1).message
    student.call("count", 3).expect_printed(0, 1, 2)


@pytest.mark.parametrize(
    ("asking", "passes"),
    [
        ("print('Hi'); input('Your word, please? ')", True),
        ("print('Hi'); input()", True),
        ("print('Hi'); print('Type a word'); input('> ')", True),
        ("print('Hi'); input('Type a word\\n')", True),
        ("input('Word: ')", False),
        ("print('Ho'); input()", False),
        ("print('Hi'); print('debug'); input('Word: ')", False),
        ("print('Hi'); print('Word:')", False),
    ],
)
def test_prompts_may_be_in_any_words_but_nothing_else_may(student, asking, passes):
    run, wanted = student.run([f"{asking}; print(3)"], ["cat"]), "Hi\nWord: <cat>\n3\n"
    assert refusal(run.expect_dialogue, Dialogue.parse(wanted))
    if passes:
        run.expect_dialogue(Dialogue.parse(wanted), any_prompts=True)
        assert not student.log.notes
    else:
        assert refusal(run.expect_dialogue, Dialogue.parse(wanted), any_prompts=True)


def test_a_broken_ban_shows_its_line(student):
    student.expect_uses("json", "lambda", inside="fail")
    failure = refusal(student.expect_avoids, "while", "open")
    assert "without `open`, but it is used here:\n  racko.py, line 20" in failure.message
    assert failure.places[0].line == 20
    assert "third must use a loop" in refusal(student.expect_uses, "loop", inside="third").message
    assert "nothing called g" in refusal(student.expect_avoids, "for", inside="g").message
    for unknown in ("for loop", "else"):  # a ban on which could never be broken
        with pytest.raises(KitError, match="neither a name nor"):
            student.expect_avoids(unknown)


def test_submission_of_takes_other_files_from_the_reference():
    racko = assignment("checkpoint-a")
    both = replace(racko, settings=replace(racko.settings, other_files=["strategy.py"]))
    theirs = (racko.reference.parent / "strategy.py").read_text(encoding="utf-8")
    assert submission_of(both, "x = 1").source("strategy.py") == theirs
    assert submission_of(both, {"strategy.py": "y = 2"}).source("strategy.py") == "y = 2"


def test_wrong_output_is_traced_to_the_line_that_printed_or_wrote_it():
    source = """\
import csv, pathlib
if __name__ == "__main__":
    input("bad ")
    print("Count:", 3)
    print("bad")
    print("Avrage:", 2.5)
    print("end")
    with open("a.txt", "a", newline="") as out:
        out.write("Ada ")
        print(12, file=out)
        csv.writer(out).writerows([["x", 1], ["y", 2]])
        out.writelines(["end"])
    for n in "12":
        open("b.txt", "w").write(n)
    pathlib.Path("c.txt").write_text("c")
    open("d.txt", "w")
"""
    with student_of(source) as student:
        student.give({"a.txt": "old\n"})
        for check, *wanted, line in [
            ("expect_not_printed", "bad", 5),
            ("expect_printed", "Count", 4, 4),
            ("expect_printed", "Average:", 6),
            ("expect_printed", "Goodbye", 7),
            ("expect_file", "a.txt", "old\nBo 12\n", 9),
            ("expect_file", "a.txt", "old\nAda 13\n", 10),
            ("expect_file", "a.txt", "old\nAda 12\nx,1\ny,3\n", 11),
            ("expect_file", "a.txt", "old\nAda 12\nx,1\ny,2\nend\nmore\n", 12),
            ("expect_file", "b.txt", "12", 14),
            ("expect_file", "c.txt", "C", 15),
            ("expect_file", "d.txt", "d", 16),
        ]:
            failure = refusal(getattr(student.run(typed=["1"]), check), *wanted)
            add_evidence(failure, student.session)
            assert [place.line for place in failure.places] == [line], failure.message
