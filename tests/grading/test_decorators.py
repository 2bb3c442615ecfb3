"""gradescope-utils' decorators, and their traps."""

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


def test_a_test_is_as_hidden_as_the_file_that_collects_it(course):
    maker = "def make(n):\n    def test(student):\n        student.call('half', n).returned\n"
    course.write("makers.py", maker + "    return test\n")
    course.write("test_hidden.py", "from .makers import make\ntest_a, test_b = make(2), make(4)\n")
    tests = course.grade()[1]["tests"]
    assert [(test["visibility"], test["score"]) for test in tests[1:]] == [
        ("after_published", 1)
    ] * 2


@pytest.mark.parametrize(
    ("given", "then", "score"),
    [(10, "1 / 0", 0), (4, "1 / 0", 0), (10, "assert 0", 0), (4, "assert 0", 4)],
)
def test_part_marks_survive_a_verdict_but_not_a_broken_test(course, given, then, score):
    body = f"def test_it(student, set_score=None):\n    set_score({given})\n    {then}\n"
    course.write("test_half.py", "@partial_credit(10)\n" + body)
    assert course.grade()[1]["score"] == score
