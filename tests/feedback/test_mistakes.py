"""What a beginner is told of each mistake, and what they must not be told."""

import re
import sys

import pytest
import tomli
from helpers import ROOT, assignment, failures, grade_source, reference, student_of

from autograder.feedback.failure import Failure
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.grading.suite import with_suite
from autograder.sandbox.interpreters import shared_starter
from autograder.student.hints import add_hint, hints_of
from autograder.student.session import Session
from autograder.submission.submission import submission_of

FOLDER = ROOT / "tests/submissions/messages"
MISTAKES = tomli.loads((FOLDER / "mistakes.toml").read_text(encoding="utf-8"))
PROGRAM = re.sub(r" *# (BEGIN|END) SOLUTION\n", "", reference("checkpoint-a"))


@pytest.fixture(scope="module", autouse=True)
def one_python_for_all():
    with shared_starter():
        yield


@pytest.fixture(scope="module")
def sheets():
    """Under one run of pytest for each assignment, which is most of the cost."""
    found = {}

    def work(suite):
        for name, mistake in MISTAKES.items():
            if mistake.get("assignment", "checkpoint-a") == suite.assignment.name:
                assert mistake["old"] in PROGRAM, name
                source = PROGRAM.replace(mistake["old"], mistake["new"], 1)
                with Session(suite.assignment, submission_of(suite.assignment, source)) as session:
                    suite.grade(session, Scope(only=(mistake.get("test", "1"),), alerts=True))
                    found[name] = session.sheet

    for name in ("checkpoint-a", "checkpoint-b"):
        with_suite(assignment(name), False, work)
    return found


@pytest.mark.once
@pytest.mark.parametrize("name", MISTAKES)
def test_mistake(name, sheets):
    mistake, sheet = MISTAKES[name], sheets[name]
    if sys.version_info.minor >= mistake.get("legal_from", 99):
        assert "will fail on Gradescope" in sheet.alerts[0]
        return
    told = "\n".join([failures(sheet), *sheet.notes])
    assert (sheet.faults, sheet.broken_hints) == ([], [])
    assert [words for words in mistake["says"] if words not in told] == [], told
    assert [words for words in mistake.get("never", []) if words in told] == [], told
    lines = PROGRAM.replace(mistake["old"], mistake["new"], 1).split("\n")
    for place in sheet.places + [place for result in sheet.results for place in result.places]:
        assert place.code == lines[place.line - 1].strip()
    assert sheet.places or not sheet.problem


@pytest.mark.parametrize(
    ("name", "test", "words"),
    [
        ("angle_bracket_cure", "1", "type a plain <"),
        ("breakpoint_left_in", "1", "line 2 calls breakpoint()"),
        ("line_on_stderr", "11", "This line went to stderr: `Your new rack is: [5, 1]`"),
        ("lookalike_letter", "11", "Cyrillic Small Letter A"),
        ("main_never_called", "16.1", "nothing calls main()"),
        ("notebook_line", "1", "notebook command, not Python. Delete"),
        ("parameters_reordered_and_renamed", "7", "expected | def find_and_replace(new_card, "),
        ("python2_cure_comment", "1", "Write:\n    print(card)"),
        ("python2_cure_long_text", "1", "print('''Hello\nplayer''')"),
        ("variable_named_input", "11", "Line 13 uses the name input"),
        (
            "windows_only_import",
            "1",
            "only on Windows. Your code runs on Linux here. Your code never",
        ),
    ],
)
def test_whole_file(name, test, words):
    source = (FOLDER / f"{name}.py").read_text(encoding="utf-8")
    sheet = grade_source("checkpoint-a", source, only=(test,))
    assert words in "\n".join([failures(sheet), *sheet.notes])


def test_pdb_is_not_taken_for_input():
    source = "import pdb\ndef show_top_card(pile):\n    pdb.set_trace()\n    return pile[-1]\n"
    told = failures(grade_source("checkpoint-a", source, only=("1",)))
    assert "stopped in Python's debugger.\nLine 3 calls set_trace()" in told


def test_a_helper_in_other_capitals_is_named(tmp_path):
    (tmp_path / "racko.py").write_text("import helpers\nTOP = helpers.TOP\n")
    (tmp_path / "Helpers.py").write_text("TOP = -1\n")
    sheet = grade(assignment("checkpoint-a"), tmp_path, Scope(only=("1",)))
    assert "Helpers.py arrived, but the import says helpers" in sheet.problem
    assert [(place.line, place.code) for place in sheet.places] == [(1, "import helpers")]


ODD_BODIES = ["import os; os._exit(0)", "return 7", "return [7, None]", "raise KeyError"]
ODD_BODIES += ["[x.append([x, {}]) for x in a if type(x) is list]"]
ODD_BODIES += ["[x.clear() for x in a if type(x) is list]"]
CALLS = {
    "show_top_card": [[4]],
    "get_top_card": [[4]],
    "add_card_to_discard": [1, [4]],
    "check_racko": [[1, 2]],
    "find_and_replace": [2, 5, [5], [4]],
    "play_hand": [[5, 1], [8, 2], [4]],
    "deal_initial_hands": [[1, 2], 1],
    "refill_deck": [[], [7]],
    "computer_play": [[3, 4], [2], [1], 4],
}


@pytest.mark.parametrize("body", ODD_BODIES)
def test_no_built_in_hint_raises(body):
    hints = hints_of(assignment("checkpoint-b"))
    source = "".join(f"def {name}(*a):\n    {body}\n" for name in CALLS)
    with student_of(source, "checkpoint-b") as student:
        for name, arguments in CALLS.items():
            failure = Failure("")
            failure.subject = name
            failure.evidence = student.call(name, *arguments, typed=["no", "no"])
            assert [error for hint in hints for error in add_hint(failure, [hint])] == []
