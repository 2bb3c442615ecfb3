"""The engine as an author meets it: values, cases, big suites and courses of their own."""

import datetime
import json
import zipfile
from collections import Counter, deque
from dataclasses import asdict, replace
from decimal import Decimal
from fractions import Fraction

import pytest
from helpers import HALVES, TEST, grade_source, kit, reference, student_of

from autograder import __version__
from autograder.api import Ending, Failure, KitError
from autograder.course.assignment import Course
from autograder.grading.grade import grade, list_tests
from autograder.results.explanation import Explanation
from autograder.results.sheet import Aspect, Result, ScoreSheet
from autograder.results.storage import rebuilt
from autograder.results.views.gradescope import results_json
from autograder.student.compare_values import same

ECHO = "def echo(value, **more):\n    return more or value\n"
PROGRAM = "if __name__ == '__main__':\n    print(input('A: ') + input('B: '))\n"
VALUES = [
    list(range(25_000)),
    "x" * 300_000,
    -(7**20_000),
    [b"a\xff", bytearray(b"b"), 2 + 3j, range(1, 9, 2), frozenset({1}), deque([1], 5)],
    [datetime.date(2024, 2, 29), datetime.time(1, 2), datetime.timedelta(3, 4, 5)],
    datetime.datetime(2024, 1, 2, 3, 4, tzinfo=datetime.timezone.utc),
    {Decimal("1.10"): Fraction(10**30, 3), (1, 2): {3.5, None}},
]


@pytest.mark.usefixtures("either_way")
def test_values_of_a_first_course_cross_whole():
    with student_of(ECHO) as student:
        for value in VALUES:
            assert same(value, student.call("echo", value).returned)
        student.call("echo", Counter("aa")).expect_returned(Counter("aa"))
        call = student.call("echo", 1, key=[b"k"])
        assert (call.what, call.returned) == ("echo(1, key=[b'k'])", {"key": [b"k"]})
        with pytest.raises(Failure, match=r"returned \d+\.\.\., but it should return 1\."):
            student.call("echo", 7**20_000).expect_returned(1)


@pytest.mark.parametrize("value", [lambda: 1, [object()], [0] * 600_000], ids=type)
def test_a_value_that_cannot_cross_is_the_authors_error(value):
    with student_of(ECHO) as student:
        with pytest.raises(KitError, match="An argument of echo holds"):
            student.call("echo", value)
        with pytest.raises(KitError, match="The expected value holds"):
            student.call("echo", 1).expect_returned(value)


@pytest.mark.parametrize("pair", [({1, 2}, {True, 2.0}), ({1: 0}, {True: 0}), ({(1,)}, {(1.0,)})])
def test_lookalikes_differ_inside_sets_and_keys(pair):
    assert pair[0] == pair[1]
    assert not same(*pair)


def test_nothing_watches_a_scored_call_and_a_rerun_finds_what_ran():
    source = "import sys\nseen = []\ndef note(): seen.append(1)\ndef later(): pass\n"
    source += "def f():\n    note() if not seen else later()\n    return sys.gettrace() is None\n"
    with student_of(source) as student:
        first, second = student.call("f"), student.call("f")
        assert (first.returned, second.returned) == (True, True)
        assert (list(first.used), list(second.used)) == (["f", "note"], ["f", "later"])
        assert [outcome.value for outcome in second.repeat()] == [True, True]


@pytest.mark.usefixtures("either_way")
def test_a_test_can_have_two_cases_and_call_during_a_conversation():
    source = "total = []\ndef count():\n    total.append(1)\n    return len(total)\n" + PROGRAM
    with student_of(source) as student:
        other = student.another()
        talk, second_talk = student.converse(), other.converse()
        talk.type("a"), second_talk.type("c")
        assert [each.call("count").returned for each in (student, other, student)] == [1, 1, 2]
        assert (talk.type("b"), second_talk.type("d")) == ("ab\n", "cd\n")
        assert student.run([], ["x", "y"]).ending is Ending.RETURNED
        assert student.call("count").returned == 3


def test_a_sheet_can_be_saved_and_read_back():
    source = reference("checkpoint-a").replace("pile[-1]", "pile[0]").replace("pop()", "pop(9)", 1)
    sheet = grade_source("checkpoint-a", source, only=("1", "2", "3", "16.1"))
    copy = rebuilt(type(sheet), json.loads(json.dumps(asdict(sheet), default=sorted)))
    assert copy == sheet
    first = copy.results[0]
    assert first.id == "test_functions.py::test_show_top_card"
    assert (first.mismatch.aspect, first.mismatch.expected) == (Aspect.RETURNED, "3")
    assert len({result.id for result in sheet.results}) == len(sheet.results)


@pytest.mark.parametrize("count", [300, 450, 3000])
def test_results_for_many_cases_keep_the_first_cause_whole(count):
    results = [
        Result(f"t[{n}]", str(n), f"case {n}", 1, explanation=Explanation("x" * 900))
        for n in range(count)
    ]
    results = [results[0], *(replace(result, follows="t[0]") for result in results[1:])]
    text = results_json(ScoreSheet("a", "A", results))
    assert "x" * 900 in json.loads(text)["tests"][0]["output"]
    assert len(text) < max(100_000, 150 * count)


def test_a_file_of_thousands_of_statements_is_graded(course):
    assert course.grade("".join(f"v{n} = {n}\n" for n in range(9000)) + HALVES)[1]["score"] == 1


def test_a_test_is_as_hidden_as_the_file_that_collects_it(course):
    maker = "def make(n):\n    def test(student):\n        student.call('half', n).returned\n"
    course.write("makers.py", maker + "    return test\n")
    course.write("test_hidden.py", "from .makers import make\ntest_a, test_b = make(2), make(4)\n")
    tests = course.grade()[1]["tests"]
    assert [(test["visibility"], test["score"]) for test in tests[1:]] == [
        ("after_published", 1)
    ] * 2


def test_tests_in_a_class_are_collected(course):
    indented = "".join(
        f"    {line}\n" for line in TEST.replace("(student)", "(self, student)").split("\n")
    )
    course.write("test_more.py", f"class TestMore:\n{indented}")
    assert course.grade()[1]["score"] == 2


@pytest.mark.once
def test_uses_follows_the_chain_and_build_runs_both_zips(course):
    for name, uses in [("halves", "middle"), ("middle", "base"), ("base", "halves")]:
        settings = f'title = "T"\nfolder = "halves"\nfile = "half.py"\nuses = ["{uses}"]\n'
        course.put(f"autograder/assignments/{name}/settings.toml", settings)
    course.put("autograder/assignments/base/numbers.py", "FOUR = 4")
    course.put("autograder/assignments/middle/relay.py", "from ..base.numbers import FOUR")
    course.write("test_half.py", "from ..middle.relay import FOUR\n" + TEST)
    assert course.kit("build", "halves").returncode == 0
    for kind, name in [("gradescope", "kit.json"), ("handout", "_kit/kit.json")]:
        about = zipfile.ZipFile(course.root / f"halves-{kind}.zip").read(name)
        assert json.loads(about)["kit"] == __version__

    course.write("hidden_numbers.py", "")
    course.write("test_half.py", "from . import hidden_numbers\n" + TEST)
    done = course.kit("build", "halves", "--out", "new")
    assert (done.returncode, "The handout fails on the reference" in done.stderr) == (2, True)
    course.configure()
    course.write("test_half.py", "from ..middle.relay import FOUR\n" + TEST)
    assert "The Gradescope zip fails" in course.kit("build", "halves", "--out", "new").stderr
    assert not (course.root / "new").exists()


@pytest.mark.once
def test_a_provided_file_arrives_as_it_is(course):
    data = b"\x89PNG\r\n\x1a\n\x00\xff\r\x1a"
    (course.root / "template/halves/logo.png").write_bytes(data)
    course.configure('provided = ["logo.png"]')
    source = f"def half(number):\n    return 2 if open('logo.png', 'rb').read() == {data} else 0"
    assert course.grade(source)[1]["score"] == 1
    assert course.kit("build", "halves").returncode == 0
    assert zipfile.ZipFile(course.root / "halves-handout.zip").read("logo.png") == data


def test_a_stub_method_is_not_taken_for_the_function(course):
    source = "def half(number):\n    return 9\nclass Pie:\n    def half(self):\n        pass\n"
    assert "half(4) returned 9" in course.grade(source)[1]["output"]


def test_a_missing_default_value_is_shown(course):
    course.put("template/halves/half.py", "def half(number: int, by: int = 2):\n    pass\n")
    output = course.grade("def half(number, by):\n    return number // by\n")[1]["output"]
    assert "yours | def half(number, by):\n  expected | def half(number, by=2):" in output


def test_markers_work_in_any_scope(course):
    block = "    # BEGIN SOLUTION\n    {}\n    # END SOLUTION\n"
    before = "class Pie:\n" + block.format("def cut(self): return 1")
    after = "class Tart:\n" + block.format("size = 1") + "if True:\n" + block.format("n = 1")
    course.put("reference/halves/half.py", before + HALVES + after)
    assert course.kit("record", "halves").returncode == 0
    template = (course.root / "template/halves/half.py").read_text()
    assert (template.count("pass  # Write"), template.count("Write half")) == (3, 1)
    assert "half isn't written yet" in course.grade(template)[1]["output"]


@pytest.mark.parametrize(
    ("given", "then", "score"),
    [(10, "1 / 0", 0), (4, "1 / 0", 0), (10, "assert 0", 0), (4, "assert 0", 4)],
)
def test_part_marks_survive_a_verdict_but_not_a_broken_test(course, given, then, score):
    body = f"def test_it(student, set_score=None):\n    set_score({given})\n    {then}\n"
    course.write("test_half.py", "@partial_credit(10)\n" + body)
    assert course.grade()[1]["score"] == score


def test_two_courses_in_one_process_keep_their_own_tests(course, tmp_path):
    other = type(course)(tmp_path / "other")
    other.configure()
    for each, title in [(course, "First"), (other, "Second")]:
        each.put("autograder/assignments/halves/names.py", f"TITLE = {title!r}")
        start = "from autograder.assignments.halves.names import TITLE\n"
        each.write("test_half.py", start + TEST + "test_half.__doc__ = TITLE\n")
    first, second = (Course.at(each.root).assignment("halves") for each in (course, other))
    titles = [list_tests(each)[0].title for each in (first, second, first)]
    assert titles == ["First", "Second", "First"]
    assert len(list_tests(Course().assignment("checkpoint-a"))) == 51


@pytest.mark.parametrize("lacking", [None, "setitimer"])
def test_a_test_that_hangs_is_stopped_as_the_kits_fault(course, monkeypatch, lacking):
    if lacking:
        monkeypatch.delattr("signal.setitimer")
    hangs = "    try:\n        time.sleep(60)\n    except Exception:\n        pass\n"
    course.write(
        "test_a.py", f"import time\n@pytest.mark.timeout(0.2)\ndef test_it(student):\n{hangs}"
    )
    assignment = Course.at(course.root).assignment("halves")
    sheet = grade(assignment, assignment.reference)
    assert [result.score for result in sheet.results] == [0, 1]
    assert "still running after 0.2 s. Mend line 7" in sheet.faults[0]


def test_list_shows_the_rest_beside_a_broken_assignment(course):
    course.put("autograder/assignments/broken/settings.toml", "oops")
    done = course.kit("list")
    assert (done.returncode, "broken is broken" in done.stderr) == (2, True)
    assert "Halves" in done.stdout


@pytest.mark.once
def test_audit_tells_of_a_hint_that_raises(course):
    hint = (
        "from autograder.api import hint\n@hint('X', 'half')\ndef x(call):\n    return call.oops\n"
    )
    course.put("autograder/assignments/halves/hints.py", hint)
    said = course.kit("audit", "halves").stdout
    assert "A hint raised an error" in said
    assert "no attribute 'oops'. Mend line 4 of" in said


def test_an_error_status_is_a_refusal_only_if_the_settings_say_so(course):
    course.configure("version = 2")
    course.write(
        "test_half.py", "def test_it(student, transcript):\n    student.replay(transcript)"
    )
    assert course.kit("record", "halves", "--add", "word", typed="x\n").returncode == 0
    other_status = HALVES.replace('"Not a number"', "3")
    assert course.grade(other_status)[1]["score"] == 0
    assert course.grade()[1]["score"] == 1
    course.configure("version = 2\n[output]\nerror_exit_is_refusal = true")
    assert course.grade(other_status)[1]["score"] == 1
    course.configure("version = 3")
    assert "no settings version 3" in course.kit("list").stderr


def test_the_version_is_printed_and_recorded(course):
    assert kit("--version").stdout == f"racko-kit {__version__}\n"
    assert course.grade()[1]["extra_data"]["racko_kit"]["kit"] == __version__
