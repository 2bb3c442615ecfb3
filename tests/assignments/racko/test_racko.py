"""Checkpoints A and B: the reference, the template, the goldens and the strength of the tests."""

import re
import runpy
import subprocess
import sys
from dataclasses import replace

import pytest
from helpers import DATA, ROOT, assignment, edited, failures, grade_source, once, reference, run

from autograder.authoring.audit import possible_bugs, survivors
from autograder.authoring.derived import derive
from autograder.course.assignment import Course
from autograder.grading.grade import grade

both = pytest.mark.parametrize("name", ["checkpoint-a", "checkpoint-b"])
PROGRAM = assignment("checkpoint-a").reference


def test_reference_reproduces_sample_a():
    typed = (DATA / "racko/sample_a.in").read_text()
    done = run(sys.executable, PROGRAM, "--deck", "8,3,2,4,6,7,1,5", "--rack-size", 4, typed=typed)
    assert (done.stdout, done.returncode) == ((DATA / "racko/sample_a.out").read_text(), 0)
    assert assignment("checkpoint-a").transcripts[0].dialogue.typed == typed.split()


def test_reference_reproduces_sample_b_with_its_scripted_computer(monkeypatch, capsys):
    game = runpy.run_path(str(PROGRAM))["main"].__globals__
    lines = iter(["yes", "1", "no", "yes", "9"])

    def echoed_input(prompt):
        print(prompt + (line := next(lines)))
        return line

    def swaps_the_1_for_its_6(rack, deck, discard, num_cards):
        game["find_and_replace"](discard.pop(), 6, rack, discard)

    game.update(input=echoed_input, computer_play=swaps_the_1_for_its_6)
    monkeypatch.setattr(
        sys, "argv", ["racko.py", "--versus", "--seed", "26", "--cards", "9", "--rack-size", "3"]
    )
    game["main"]()
    assert (DATA / "racko/sample_b.txt").read_text() in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rack-size 0", "at least 1"),
        ("--cards 10", "at least 11 cards"),
        ("--versus --cards 21", "at least 22 cards"),
        ("--deck 1,2,2,3 --rack-size 2", "different whole numbers"),
        ("--deck 1,x,3 --rack-size 2", "different whole numbers"),
        ("--deck 0,1,2 --rack-size 2", "different whole numbers"),
    ],
)
def test_options_that_make_no_game_are_refused(options, message):
    done = run(sys.executable, PROGRAM, *options.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


@both
@pytest.mark.parametrize("path", [PROGRAM, *map(once, sorted(DATA.glob("racko/*_style.py")))])
def test_correct_solutions_get_100(name, path):
    sheet = grade(assignment(name), path)
    assert (sheet.score, sheet.max_score) == (100, 100), failures(sheet)


@pytest.mark.once
@both
def test_the_template_gets_0(name):
    assert grade(assignment(name), assignment(name).template).score == 0


@both
@pytest.mark.once
def test_a_functions_points_do_not_depend_on_main(name):
    sheet = grade_source(name, edited(reference(name), "options = read_options()", "1 / 0"))
    assert {result.passed for result in sheet.results if result.case} == {False}
    assert {result.passed for result in sheet.results if not result.case} == {True}


@pytest.mark.parametrize("name", Course().names())
def test_template_and_goldens_are_current(name):
    assert derive(assignment(name)).stale() == [], f"run: racko-kit record {name}"


@pytest.mark.parametrize(("name", "least"), [once("checkpoint-a", 20), ("checkpoint-b", 12)])
def test_goldens_replay_with_the_commands_that_their_folder_gives(name, least):
    folder = assignment(name).sample_io
    table = (folder / "README.md").read_text()
    rows = re.findall(r"`python (.* < .*/(.*)\.in)` \| (.*) \|", table)
    assert len(rows) >= least
    for command, case, status in rows:
        done = subprocess.run(
            f"{sys.executable} {command}", shell=True, cwd=ROOT, capture_output=True
        )
        assert done.stdout == (folder / f"{case}.out").read_bytes()
        assert (done.returncode == 0) == (status == "0")


@pytest.mark.once
@pytest.mark.parametrize("part", range(4))
@both
def test_every_planted_bug_that_matters_loses_points(name, part):
    # With tracebacks forbidden, a check that was removed can't hide behind a later crash.
    settings = assignment(name).settings
    strict = replace(settings, output=replace(settings.output, traceback_is_error_exit=False))
    bugs = possible_bugs(assignment(name))
    assert len(bugs) >= 100
    for bug in survivors(replace(assignment(name), settings=strict), bugs[part::4]):
        assert bug.change == "`rack[slot] > rack[slot + 1]` -> `rack[slot] >= rack[slot + 1]`"


def test_audit_lists_the_bugs_that_a_weak_test_lets_through(course):
    course.write(
        "test_half.py",
        "def test_half(student):\n    assert student.call('half', 0).returned == 0\n",
    )
    done = course.kit("audit", "halves")
    assert done.returncode == 0
    assert "The reference gets 1/1.\nThe template gets 0." in done.stdout
    assert "line 3, in half: `2` -> `3`" in done.stdout
    assert "-> `pass`" not in done.stdout


HOME_SLOT = "return (card - 1) * len(rack) // num_cards"
WRONG_HOME_SLOTS = [
    "int((card - 1) // (num_cards / len(rack)))",
    "int((card - 1) / (num_cards / len(rack)))",
    "int((card - 1) / num_cards * len(rack))",
    "int((card - 1) * (len(rack) / num_cards))",
    "int((card - 1) * (1 / num_cards) * len(rack))",
    "[slot * len(rack) // num_cards for slot in range(60)][card - 1]",
]


@pytest.mark.parametrize("formula", WRONG_HOME_SLOTS)
def test_a_home_slot_that_is_wrong_at_some_size_loses_points(formula):
    source = edited(reference("checkpoint-b"), HOME_SLOT, f"return {formula}")
    sheet = grade_source("checkpoint-b", source)
    assert {result.subject for result in sheet.results if not result.passed} == {"computer_play"}


def test_a_home_slot_in_floats_that_is_always_right_gets_100():
    formula = "return int((card - 1) * len(rack) / num_cards)"
    source = edited(reference("checkpoint-b"), HOME_SLOT, formula)
    assert grade_source("checkpoint-b", source).score == 100


@pytest.mark.parametrize("word", ["quit", "q", "exit"])
def test_a_word_that_quits_with_status_0_loses_points(word):
    line = '    if answer != "yes" and'
    quitting = f"    if answer == {word!r}:\n        sys.exit()\n"
    sheet = grade_source("checkpoint-a", edited(reference("checkpoint-a"), line, quitting + line))
    assert sheet.score == 97
