"""`check.py NAME --trace`, `check.py NAME --debug` and `racko-kit replay`."""

import json
import re
import sys

import pytest
from examples import example
from helpers import HALVES, ROOT, assignment, edited, kit, reference, run, unpack_handout

from autograder.commands.replay import replay
from autograder.commands.watch import choose_attempt
from autograder.grading.scope import Scope
from autograder.grading.suite import with_suite
from autograder.results.sheet import Place
from autograder.student.session import Session
from autograder.submission.submission import submission_of


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    return unpack_handout(assignment("checkpoint-a"), tmp_path_factory.mktemp("a handout"))


def check(folder, source, *args, file="racko.py", typed=""):
    (folder / file).write_text(source, encoding="utf-8")
    return run(sys.executable, "check.py", *args, cwd=folder, typed=typed)


def page_data(folder):
    page = (folder / "trace.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def opening_line(folder):
    data = page_data(folder)
    line = data["snapshots"][data["wrongIndex"]]["line"]
    return data["files"][0]["source"].split("\n")[line - 1].strip()


@pytest.mark.once
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("rack[slot] = new_card", "rack = rack[:slot] + [new_card] + rack[slot + 1 :]"),
        ("range(len(rack) - 1)", "range(len(rack) - 2)"),
    ],
)
def test_the_page_opens_on_the_call_and_the_line_that_check_named(handout, old, new):
    source = edited(reference("checkpoint-a"), old, new)
    said = check(handout, source).stdout
    named = int(re.search(r"(?:Look at racko.py, line|Line) (\d+)", said)[1])
    check(handout, source, *re.search(r"check.py (\S+ --trace)", said)[1].split())
    assert new in opening_line(handout)
    assert opening_line(handout) == source.split("\n")[named - 1].strip()
    assert page_data(handout)["title"] in said


def test_a_call_that_never_runs_the_proven_line_gives_way_to_one_that_does(course):
    source = "def half(number):\n    if number > 9:\n        return 0\n    return 1\n"
    test = "def test_{0}(student):\n    student.call('half', {0}).expect_returned(7)\n"
    course.write("test_half.py", test.format(4) + test.format(14))

    def choose(suite):
        evidence = suite.grade(session, Scope())
        first, second = session.sheet.results
        first.places.insert(0, Place("half.py", 3, proven=True))
        second.follows = first.id
        return choose_attempt(first, session.sheet.results, evidence)

    with Session(course.assignment, submission_of(course.assignment, source)) as session:
        chosen = with_suite(course.assignment, False, choose)
    assert (chosen.attempt.what, chosen.result.places[0].line) == ("half(14)", 3)
    assert "half(14)" in chosen.result.message


@pytest.mark.once
def test_objects_of_a_class_of_the_tests_own_are_drawn_to_their_end(course):
    test = """
from half import half
class Cell:
    def __init__(self, rest):
        self.rest = rest
def test_it():
    assert half(Cell(Cell(Cell(Cell(Cell(Cell(None))))))) == 3
"""
    course.write("test_half.py", test)
    course.put("reference/halves/half.py", "def half(number):\n    return 3\n")
    course.put("student/half.py", "def half(number):\n    pass\n")
    assert course.kit("replay", "halves", "student", "--trace").returncode == 1
    objects = [node for node in page_data(course.root)["nodes"] if node[0] == "object"]
    assert [labels for _, _, _, labels, _, _ in objects] == [["rest"]] * 6


def test_a_page_is_never_stale_nor_headed_with_another_call(course):
    calls = "    student.call('half', 4)\n    student.call('half', 6).expect_returned(3)\n"
    course.write("test_half.py", f"def test_half(student):\n    'Even numbers'\n{calls}")

    def trace(source, name="1"):
        course.put("student/half.py", source)
        return course.kit("replay", "halves", "student", name, "--trace").returncode

    assert trace(HALVES) == 0
    assert page_data(course.root)["title"] == "Even numbers"
    assert trace(edited(HALVES, "// 2", "// (2")) == 1
    page = page_data(course.root)
    assert (page["snapshots"], page["named"]["line"]) == ([], 3)
    assert "// (2" in page["summary"]
    assert trace(HALVES, "no_such_test") == 2
    assert not (course.root / "trace.html").exists()


@pytest.mark.once
def test_a_game_that_passes_is_shown_and_not_the_call_that_its_test_makes_after_it(handout):
    assert check(handout, reference("checkpoint-a"), "card-not-in-rack", "--trace").returncode == 0
    assert page_data(handout)["title"].startswith("python racko.py")


@pytest.mark.once
def test_provided_dataclasses_show_their_fields_and_a_test_that_stops_is_no_crash(tmp_path):
    source = edited(reference("gin"), "values()) < set_points", "values()) < set_points + 99")
    (tmp_path / "my_gin.py").write_text(source, encoding="utf-8")
    assert kit("replay", "gin", "my_gin.py", "4.1", "--trace", cwd=tmp_path).returncode == 1
    page = page_data(tmp_path)
    assert ["winner", "points"] in [node[3] for node in page["nodes"] if node[0] == "object"]
    assert "stop" in [snapshot["event"] for snapshot in page["snapshots"]]
    assert not re.search("ScriptOver|<Win object>", json.dumps(page))


@pytest.mark.once
def test_the_commands_that_a_failure_gives_work(handout):
    source = example("runs_off_the_end")[2]
    said = check(handout, source, "check_racko").stdout
    trace, debug = (
        re.search(rf"python check.py (\S+ --{how})", said)[1] for how in ("trace", "debug")
    )
    assert check(handout, source, *trace.split()).returncode == 1
    assert opening_line(handout) in said
    done = check(handout, source, *debug.split())
    assert done.returncode == 1
    assert f'(most recent call last):\n  File "{handout / "racko.py"}", line' in done.stdout
    assert "_kit" not in done.stdout + done.stderr


@pytest.mark.once
def test_debug_types_the_input_and_leaves_the_keyboard_to_the_breakpoint(handout):
    source = edited(
        example("drawn_card_lost")[2],
        "get_top_card(deck)\n        print(",
        "get_top_card(deck)\n        breakpoint()\n        print('mine')\n        print(",
    )
    done = check(handout, source, "--debug", "play_hand", typed="p card * 1000\nc\n")
    assert done.stdout.count("Stopped at breakpoint") == 1
    screen = r"\(yes or no\): no\n.*\(Pdb\) 2000\n.*mine\n.*\(yes or no\): no\nYour new rack"
    assert re.search(screen, done.stdout.partition("=====")[2], re.DOTALL)


def test_debug_and_trace_show_only_the_call_that_fails(handout):
    body = "def show_top_card(pile):\n    breakpoint()\n    print('given', pile)\n"
    body += "    return pile[-1] % 5\n"
    done = check(handout, body, "show_top_card", "--debug", "--trace")
    screen = done.stdout.partition("=====")[2]
    assert re.findall("given .*", screen) == ["given [2, 8, 5]"]
    assert screen.count("(Pdb)") == 1
    assert page_data(handout)["title"] == "show_top_card([2, 8, 5])"
    assert opening_line(handout) == "return pile[-1] % 5"


@pytest.mark.once
@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("sampel --trace", "Try: sample"),
        ("check_rako --debug", "Did you mean check_racko?"),
        ("1 2 --trace", "Name just one"),
    ],
)
def test_a_wrong_name_gets_one_line(handout, args, said):
    done = check(handout, reference("checkpoint-a"), *args.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert said in done.stderr


@pytest.mark.once
def test_a_file_that_crashes_as_it_loads_is_traced_too(handout):
    done = check(handout, "cards = [1]\nTOP = cards[1]\n", "--trace")
    assert (done.returncode, page_data(handout)["wrongSentence"]) == (1, "It crashes here.")


@pytest.mark.once
def test_debug_ends_an_endless_loop(handout):
    done = check(handout, example("endless_loop")[2], "4", "--debug")
    assert "seemed to run for ever" in done.stdout


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "case", "old", "new", "shows"),
    [
        (
            "checkpoint-b",
            "refill_deck",
            "discard.clear()",
            "discard.clear(); 1 / 0",
            "ZeroDivision",
        ),
        (
            "checkpoint-c",
            "game-2",
            "def take_discard",
            "def take_discard(*a): return 1 / 0\ndef _",
            "ZeroDivision",
        ),
        ("solitaire", "take", "def main", "def main(): print(1 / 0)\ndef _", "ZeroDivision"),
        ("solitaire-design", "runs", "def main", "def main(): print(1 / 0)\ndef _", "ZeroDivision"),
        (
            "gin",
            "hand-2",
            "return gin.min_deadwood(view.hand) == 0",
            "return 1 / 0",
            "ZeroDivision",
        ),
    ],
)
def test_both_work_on_each_other_assignment(tmp_path, name, case, old, new, shows):
    folder, source = unpack_handout(assignment(name), tmp_path), edited(reference(name), old, new)
    done = check(folder, source, case, "--trace", "--debug", file=assignment(name).settings.file)
    assert done.returncode == 1, done.stderr
    assert shows in done.stdout.partition("=====")[2]
    assert "1 / 0" in opening_line(folder)


@pytest.mark.once
def test_a_test_that_hides_its_errors_gives_no_facts_and_no_trace(course):
    test = "def test_half(student):\n    student.call('half', 987).expect_returned(493)\n"
    course.write("test_half.py", "@hide_errors('No details.')\n" + test)
    done, results = course.grade(edited(HALVES, "number // 2", "[][number]"))
    assert not re.search("987|line|--trace", done.stdout + results["tests"][0]["output"])
    done = course.kit("replay", "halves", "student", "1", "--trace")
    assert (done.returncode, "987" in done.stdout) == (2, False)
    assert not (course.root / "trace.html").exists()


def test_replay_takes_a_function_or_a_number(tmp_path, capsys):
    (tmp_path / "racko.py").write_text(example("top_is_index_0")[2], encoding="utf-8")
    assert replay(assignment("checkpoint-a"), tmp_path, ["get_top_card"]) == 1
    assert "It returned here" in capsys.readouterr().out
    assert replay(assignment("checkpoint-a"), tmp_path, ["4"]) == 0


@pytest.mark.once
def test_replay_tells_of_each_cause_once(tmp_path, capsys):
    source = edited(reference("checkpoint-a"), "Your new rack is: {", "Your new Rack is: {")
    (tmp_path / "racko.py").write_text(source, encoding="utf-8")
    assert replay(assignment("checkpoint-a"), tmp_path, []) == 1
    said = capsys.readouterr().out
    assert (said.count("yours |"), said.count("(see sample)") > 5) == (1, True)


@pytest.mark.once
def test_replay_fails_a_game_that_matches_but_whose_test_asks_for_more(course):
    course.put("sample_io/halves/cases.toml", '[four]\ntitle = "Four"\n')
    course.put("sample_io/halves/four.in", "4\n")
    test = "def test_it(student, transcript):\n    student.replay(transcript)\n"
    course.write("test_game.py", test + "    assert '>>' not in student.source, 'Use division.'\n")
    assert course.kit("record", "halves").returncode == 0
    course.put("student/half.py", edited(HALVES, "number // 2", "number >> 1"))
    for names in ([], ["four"]):
        done = course.kit("replay", "halves", "student", *names)
        assert (done.returncode, "Use division." in done.stdout) == (1, True)


@pytest.mark.once
def test_replay_fails_a_program_that_only_the_referee_catches():
    # Its in_order never compares the last two cards, and no transcript shows that.
    done = kit("replay", "solitaire", ROOT / "tests/submissions/solitaire/beginners/eight_pairs.py")
    assert done.returncode == 1
    assert "near-win" in done.stdout
    assert "are right" not in done.stdout


@pytest.mark.once
def test_check_finds_a_notebook_beside_the_untouched_template(handout):
    blank, solved = (
        assignment("checkpoint-a").template.read_text("utf-8"),
        reference("checkpoint-a"),
    )
    notebook = handout / "Untitled.ipynb"
    notebook.write_text(json.dumps({"cells": [{"cell_type": "code", "source": solved}]}))
    try:
        assert check(handout, blank, "4").returncode == 0
        assert check(handout, blank + "# begun\n", "4").returncode == 1
    finally:
        notebook.unlink()


@pytest.mark.once
def test_replay_passes_over_a_blank_written_answer(tmp_path):
    source = reference("gin") + "\nQUESTION_1_CHOICE = ''\n"
    (tmp_path / "my_gin.py").write_text(source, encoding="utf-8")
    assert kit("replay", "gin", tmp_path, "1.1").returncode == 1
    assert kit("replay", "gin", tmp_path).returncode == 0
