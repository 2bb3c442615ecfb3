"""Graded tests as an instructor writes them, and the settings beside them."""

import pytest

WRONG = "def half(number):\n    return 99\n"
CHECK = "    student.call('half', 4).expect_returned(2)\n"


def scores(results):
    return [(test["score"], test["max_score"]) for test in results["tests"]]


def test_decorators_reach_the_results(course):
    decorated = '@weight(2.5)\n@number("7.10")\n@tags("x")\n@visibility("after_due_date")\n'
    course.write("test_half.py", f'{decorated}def test_it(student):\n    """Halves <b>"""\n{CHECK}')
    done, results = course.grade()
    assert done.returncode == 0
    assert results["tests"] == [
        {
            "name": "Halves <b>",
            "number": "7.10",
            "score": 2.5,
            "max_score": 2.5,
            "status": "passed",
            "visibility": "after_due_date",
            "output": "",
            "tags": ["x"],
        }
    ]
    assert {results[f"{part}_format"] for part in ("output", "test_output", "test_name")} == {
        "text"
    }


def test_cases_share_a_weight_and_inherit_no_score(course):
    course.write(
        "test_half.py",
        """
@pytest.mark.parametrize("given", [5, None, 99, float("nan"), -1, 10])
@partial_credit(10)
def test_it(student, given, set_score=None):
    assert given is not None
    set_score(given)
""",
    )
    _, results = course.grade()
    assert scores(results) == [
        (0.83, 1.67),
        (0, 1.67),
        (1.67, 1.67),
        (0, 1.67),
        (0, 1.66),
        (1.66, 1.66),
    ]
    assert results["tests"][1]["output"] == "This check failed: assert given is not None"


@pytest.mark.parametrize("order", [1, -1])
def test_stacked_decorators_keep_both_values(course, order):
    stack = "\n".join(["@partial_credit(4)", '@leaderboard("Speed", "asc")'][::order])
    body = "    set_score(3)\n    set_leaderboard_value(0.1 + 0.2)\n"
    heading = "def test_it(student, set_score=None, set_leaderboard_value=None):\n"
    course.write("test_half.py", f"{stack}\n{heading}{body}")
    course.write("test_hidden.py", f"{stack}\n{heading}{body}".replace("Speed", "Hidden"))
    _, results = course.grade()
    assert scores(results) == [(3, 4), (3, 4)]
    assert results["leaderboard"] == [{"name": "Speed", "value": 0.3, "order": "asc"}]


def test_hide_errors_replaces_the_message(course):
    course.write("test_half.py", f'@hide_errors("Think again")\ndef test_it(student):\n{CHECK}')
    done, results = course.grade(WRONG)
    assert results["tests"][0]["output"] == "Think again"
    assert "99" not in results["output"] + done.stdout


@pytest.mark.parametrize("body", ["1 / 0", "pytest.skip()", "raise SystemExit"])
def test_a_broken_test_is_the_kits_fault_and_the_rest_still_count(course, body):
    course.write("test_broken.py", f"def test_it(student):\n    {body}\n")
    done, results = course.grade()
    assert done.returncode == 2
    assert "Mend line 4 of" in done.stderr
    assert scores(results)[:2] == [(0, 1), (1, 1)]
    assert "tell the course staff" in results["tests"][0]["output"]


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        (f"@hide_errors\ndef test_it(student):\n{CHECK}", "needs its (parentheses)"),
        (f"@weight('two')\ndef test_it(student):\n{CHECK}", "@weight takes a number"),
        (f"@visibility('secret')\ndef test_it(student):\n{CHECK}", "@visibility takes one of"),
        ("import nowhere", "No module named 'nowhere'. Mend line 3"),
        ("def test_it(student, transcript): pass", "needs a visible case"),
        ("", "as test_ functions"),
        ("pytest.skip(allow_module_level=True)", "Skipped"),
    ],
)
def test_tests_that_cannot_be_collected_get_one_line(course, tests, message):
    course.write("test_half.py", tests)
    done, results = course.grade()
    assert (done.returncode, results, done.stderr.count("\n")) == (2, None, 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("[limits]\nsecond = 1", "unknown key `limits.second`. Did you mean `seconds`?"),
        ('[limits]\nseconds = "1"', "`limits.seconds` must be a number, not '1'"),
        ("[limits]\nmemory_mb = true", "`limits.memory_mb` must be a whole number"),
        ("[limits]\nseconds = nan", "`limits.seconds` must be 0.05 to 120"),
        ("[late]\npercent_per_day = 150", "must be 0 to 100, not 150"),
        ('show_hidden = "never"', '`show_hidden` must be one of "hidden", '),
        ("limits = 3", "`limits` must be a table"),
        ("uses = [1]", "`uses` must be text in quotes"),
        ("readme = \u201cx\u201d", "Retype the character U+201C"),
    ],
)
def test_a_wrong_setting_is_named(course, setting, message):
    course.configure(setting)
    done = course.kit("list")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("setting", "old", "new"),
    [
        ('match = "exact"', '"Half is"', '"Half  is"'),
        ("traceback_is_error_exit = false", "raise SystemExit", "raise ValueError"),
    ],
)
def test_stricter_settings_cost_what_the_default_only_notes(course, setting, old, new):
    course.put("sample_io/halves/cases.toml", '[good]\ntitle = "g"\n[bad]\ntitle = "b"\n')
    course.put("sample_io/halves/good.in", "8\n")
    course.put("sample_io/halves/bad.in", "x\n8\n")
    course.write(
        "test_half.py", "def test_it(student, transcript):\n    student.replay(transcript)"
    )
    assert course.kit("record", "halves").returncode == 0
    source = (course.root / "reference/halves/half.py").read_text().replace(old, new)
    _, results = course.grade(source)
    assert (results["score"], results["output"].count("Note: ")) == (1, 1)
    course.configure(f"[output]\n{setting}")
    assert course.grade(source)[1]["score"] == 0.5


def test_pytest_settings_nearby_have_no_effect(course):
    course.put("pytest.ini", "[pytest]\naddopts = --no-such-option")
    course.put("conftest.py", "1 / 0")
    course.put("json.py", "1 / 0")
    done = course.kit("grade", "halves", "reference/halves", env={"PYTEST_ADDOPTS": "-k nothing"})
    assert (done.returncode, done.stderr) == (0, "")


def test_staff_are_warned_of_an_allowed_package_that_is_not_installed(course):
    course.configure('packages = ["nosuchthing==1.0"]')
    done, _ = course.grade()
    assert (done.returncode, "Run: pip install nosuchthing" in done.stderr) == (0, True)
