"""What a student is told, and what an author is told."""

import re

import pytest
from helpers import failures

from autograder.errors import KitError
from autograder.grading.grade import check_reference, grade, list_tests
from autograder.grading.scope import EVERYTHING
from autograder.grading.suite import with_suite
from autograder.repair.advice import Advice
from autograder.results.sheet import Aspect, Mismatch
from autograder.student.calls import Call
from autograder.student.expectations import Returned
from autograder.student.session import Session
from autograder.submission.submission import submission_of

RIGHT = """\
def add(a, b):
    return a + b

def push(items, item):
    items.append(item)

def greet():
    print("Hello")

class Tally:
    def __init__(self):
        self.count = 0

    def bump(self, by):
        if by < 0:
            raise ValueError("negative")
        self.count += by
"""
WRONG = (
    RIGHT.replace("a + b", "a * b")
    .replace("items.append(item)", "items.insert(0, item)")
    .replace("Hello", "Hi")
    .replace("by < 0", "by < -5")
    .replace("+= by", "= by")
)
TESTS = """
    import unittest
    import pytest
    from calc import Tally, add, greet, push

    class Sums(unittest.TestCase):
        def test_add(self):
            self.assertEqual(add(2, 2), 4)
            self.assertEqual(5, add(2, 3), "Add them.")

    def test_push():
        items = [1]
        push(items, 2)
        assert items == [1, 2]

    def test_greet(capsys):
        greet()
        assert capsys.readouterr().out == "Hello\\n"

    def test_count():
        tally = Tally()
        tally.bump(1)
        tally.bump(2)
        assert tally.count == 3

    def test_raises():
        with pytest.raises(ValueError):
            Tally().bump(-1)
    """


def test_messages_have_the_calls_and_both_values(lab):
    [sheet] = lab(RIGHT, TESTS).grade(WRONG, explain=False)
    before = "\nBefore that, the test did:\n  tally = Tally()"
    assert [result.message for result in sheet.results] == [
        "add(2, 3) returned 6, but it should return 5.\nThe test says: Add them.",
        "After push([1], 2), items is [2, 1], but it should be [1, 2].",
        "greet() printed 'Hi\\n', but it should print 'Hello\\n'.",
        f"tally.count is 2, but it should be 3.{before}\n  tally.bump(1)\n  tally.bump(2)",
        f"tally.bump(-1) returned None, but it should raise ValueError.{before}",
    ]


@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("test_it.py", TESTS),
        ("it.txt", ">>> from calc import *\n>>> add(2, 2)\n4\n>>> add(2, 3)\n5\n"),
    ],
)
def test_steps_are_kept_with_what_was_expected_and_can_be_repeated(lab, name, tests):
    assignment = lab(RIGHT, tests, name).assignment

    def work(suite):
        with Session(assignment, submission_of(assignment, WRONG)) as session:
            evidence = next(iter(suite.grade(session, EVERYTHING).values()))
            return evidence, evidence.failure.attempt.repeat()[-1].value

    evidence, repeated = with_suite(assignment, False, work)
    assert all(isinstance(attempt, Call) for attempt in evidence.attempts)
    assert [(call.args, call.expectations) for call in evidence.attempts] == [
        ((2, 2), [Returned(4)]),
        ((2, 3), [Returned(5)]),
    ]
    assert (evidence.failure.mismatch, repeated) == (Mismatch(Aspect.RETURNED, 5, 6), 6)


def test_each_call_on_a_list_is_a_case_of_its_own(lab):
    tests = """
        from calc import add
        def test_it():
            assert add([], []) == []
            assert add([1], [2]) == [1, 2]
        """
    [sheet] = lab(RIGHT, tests).grade(RIGHT.replace("a + b", "b + a"), explain=False)
    assert failures(sheet) == "\nadd([1], [2]) returned [2, 1], but it should return [1, 2]."


def test_printing_names_its_line_and_messages_have_no_inner_names(lab):
    source = """\
        def greet():
            print("Hello")
            print("Bye")
        def save(path): open(path, "w").write("x")
        """
    tests = """
        import pytest, calc
        def test_greet(capsys):
            calc.greet()
            assert capsys.readouterr().out == "Hello\\nGoodbye\\n"
        @pytest.mark.parametrize("name, lines", [("a.txt", []), (calc.greet, []), ([], [])])
        def test_save(tmp_path, name, lines):
            calc.save(tmp_path / "a.txt")
            assert (tmp_path / "a.txt").read_text().split() == lines
        """
    greet, *saves = lab(RIGHT, tests).grade(source)[0].results
    assert "That was printed here:\n  calc.py, line 3" in greet.message
    assert "save('a.txt')" in saves[0].message
    assert [save.title[11:] for save in saves] == ["a.txt", "greet", "case 3"]


def test_a_program_that_crashes_shows_its_own_line(lab):
    tests = """
        import subprocess
        def test_it():
            assert subprocess.run(["python", "calc.py"], capture_output=True).stdout
        """
    source = "if __name__ == '__main__':\n    print({})\n"
    [sheet] = lab(source.format(1), tests).grade(source.format("1 / 0"), explain=False)
    assert "The program crashed:\n  calc.py, line 2" in failures(sheet)


def test_a_missing_or_crashing_function_fails_only_its_own_tests(lab):
    misspelt, crashing = RIGHT.replace("def push", "def psuh"), RIGHT.replace("a + b", "a + c")
    one, other = lab(RIGHT, TESTS).grade(misspelt, crashing)
    assert (one.score, other.score) == (4, 4)
    assert "no function called push" in failures(one)
    assert "calc.py, line 2, in add" in failures(other)
    assert "test_it.py" not in failures(other)


def test_a_missing_name_never_falls_back_on_pythons_own(lab):
    tests = """
        import calc
        from calc import sum
        HAS_MAX = hasattr(calc, "max")
        def total(): return sum([1, 2])
        def test_sum(): assert total() == 3
        def test_max(): assert max(calc.add(1, 2), 0) == 3
        """
    [sheet] = lab(RIGHT + "def sum(items): return 3", tests).grade(RIGHT, explain=False)
    assert [result.passed for result in sheet.results] == [False, True]
    assert "no function called sum" in failures(sheet)


def test_the_wrong_class_is_named(lab):
    tests = """
        import calc
        def test_it():
            total = calc.add("1", "2")
            assert isinstance(total, (int, calc.Tally))
        """
    [sheet] = lab("", tests).grade(RIGHT, explain=False)
    assert failures(sheet) == (
        "\nadd('1', '2') returned '12', of the class str, "
        "but it should return an object of the class int or Tally."
    )


def test_a_doctest_file_earns_the_share_of_its_examples_that_pass(lab):
    examples = """
        >>> from calc import *
        >>> add(2, 2)
        4
        >>> add(2, 3)
        5
        >>> push([], 1)
        >>> greet()
        Hello
        >>> Tally().count is not add(0, 1)
        True
        """
    slip, crash = RIGHT.replace("a + b", "a * b + (a == 0)"), RIGHT.replace("print", "pint")
    stuck = RIGHT.replace('print("Hello")', "import os; os._exit(0)")
    noisy = RIGHT.replace("items.append(item)", "print(item)")
    sheets = lab(RIGHT, examples, "it.txt").grade(RIGHT, slip, crash, stuck, noisy, "")
    assert [sheet.score for sheet in sheets] == [1, 0.75, 0.75, 0.5, 0.99, 0]
    assert failures(sheets[1]).startswith("\nadd(2, 3) returned 6, but it should return 5.")
    assert "pint" in failures(sheets[2])


@pytest.mark.parametrize("how", ["from extra import one", "from extra import *"])
def test_a_syntax_error_in_a_second_file_fails_only_the_tests_that_use_it(lab, how):
    tests = f"""
        import calc, extra
        {how}
        def test_add(): assert calc.add(1, 2) == 3
        def test_name(): assert one() == 1
        def test_module(): assert extra.one() == 1
        """
    assignment = lab(RIGHT, tests, settings={"other_files": ["extra.py"]}).assignment
    for path in (assignment.template, assignment.reference):
        path.with_name("extra.py").write_text("def one(): return 1")
    handed_in = submission_of(assignment, RIGHT)
    handed_in.files["extra.py"] = b"def one()\n    return 1\n"
    add, *others = grade(assignment, handed_in).results
    assert add.passed
    assert [(r.mistake, r.places[0].file) for r in others] == [("Syntax error", "extra.py")] * 2


def test_only_the_first_failures_that_look_alike_are_run_again(lab, monkeypatch):
    tests = """
        import calc, pytest
        @pytest.mark.parametrize("n", range(5))
        def test_it(n): assert calc.add(n, 9) == n + 9
        """
    reruns, repeat = [], Session.repeat
    monkeypatch.setattr(Session, "repeat", lambda *args: reruns.append(1) or repeat(*args))
    first, *others = lab(RIGHT, tests).grade(RIGHT.replace("a + b", "a - b"))[0].results
    assert (len(reruns), [r.follows for r in others]) == (2, [first.id] * 4)


def test_when_the_reference_fails_staff_hear_what_cannot_cross(lab, tmp_path):
    source = RIGHT + "def hint():\n    import typing\n    return typing.List[int]\n"
    source += "def read(path): return open(path).read()\n"
    tests = f"""
        import calc, typing
        def test_stand_in(): assert calc.hint() == typing.List[int]
        def test_outside(): calc.read({str(tmp_path / "a.txt")!r})
        def test_first(): calc.Tally.made = True
        def test_second(): assert calc.Tally.made
        """
    reference, students = lab(source, tests).grade(source, source + "\n#", explain=False)
    stand_in, outside, _, second = (result.message for result in reference.results)
    assert "It got a typing._GenericAlias from the solution" in stand_in
    assert f"It uses {tmp_path / 'a.txt'}, outside its working folder" in outside
    assert "last step was Tally.made. Each test also starts afresh" in second
    assert "plain pytest" not in failures(students)


def test_a_test_finds_the_template_by_its_own_file(lab):
    tests = """
        import calc
        from autograder.api import template_module
        def test_it(): assert calc.add(1, 2) == template_module(__file__, "lab/calc.py").add(1, 2)
        """
    sheets = lab(RIGHT, tests).grade(RIGHT, WRONG, explain=False)
    assert [(sheet.score, sheet.faults) for sheet in sheets] == [(1, []), (0, [])]


def test_skips_never_change_the_maximum_or_earn_a_point(lab):
    tests = """
        import unittest, pytest, calc
        @pytest.mark.skip
        def test_never(): pass
        @pytest.mark.xfail
        def test_known(): assert False
        class Extras(unittest.TestCase):
            @unittest.skipUnless(hasattr(calc, "add"), "no add")
            def test_add(self): pass
        class TestMade:
            def __init__(self): pass
            def test_lost(self): pass
        """
    sheets = lab(RIGHT, tests).grade(RIGHT, "")
    assert [(sheet.score, sheet.max_score) for sheet in sheets] == [(1, 1), (0, 1)]
    for sheet in sheets:
        [warning] = [line for line in sheet.warnings if line.startswith("Not graded")]
        assert re.findall(r"::(\w+)", warning) == ["TestMade", "test_never", "test_known"]


def test_gradescopes_decorators_and_files(lab):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import *
        from gradescope_utils.autograder_utils.files import check_submitted_files
        from calc import add
        class All(unittest.TestCase):
            @weight(2)
            def test_files(self):
                self.assertEqual(check_submitted_files(["calc.py", "b.py"]), ["b.py"])
                print("All there")
            @leaderboard("sum")
            def test_leader(self, set_leaderboard_value=None):
                set_leaderboard_value(add(2, 3))
            @partial_credit(10)
            def test_partial(self, set_score=None):
                set_score(add(2, 3))
        """
    right, wrong = lab(RIGHT, tests).grade(RIGHT, WRONG)
    assert (right.score, wrong.score, wrong.max_score) == (7, 8, 12)
    assert (right.results[0].message, wrong.leaderboard[0].value) == ("All there", 6)


def test_helpers_of_one_course_do_not_reach_another(lab):
    tests = "import calc, words\ndef test_it(): assert calc.add('', words.WORD) == {!r}\n"
    for word in ("one", "two"):
        assert lab(RIGHT, tests.format(word), words__py=f"WORD = {word!r}").grade(RIGHT)[0].passed


def test_a_hidden_file_may_be_absent_only_from_a_handout(lab):
    assignment = lab(RIGHT, TESTS).assignment
    assignment.settings.tests.append("test_hidden.py")
    with pytest.raises(KitError, match="test_hidden.py is missing"):
        list_tests(assignment)
    assignment.reference.unlink()
    assert len(list_tests(assignment)) == 5


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("for n in calc.add([], []): pass", "calc.add(...): The top of a test file can't loop"),
        ("async def test_other(): pass", "An async test"),
        ("def test_other(): exec(open('calc.py').read())", "with eval, exec or importlib"),
        ("def test_other(): eval(calc.add('[1,', '2]'))", "with eval, exec or importlib"),
        (
            "def test_other(): exec(load('c', 'calc.py').get_code('c'))",
            "with eval, exec or importlib",
        ),
        ("def test_other(): subprocess.run(['ls', '-l'])", "`ls -l` can't be run by a test"),
        ("def test_other(): pickle.loads(pickle.dumps(len))", "Unpickling"),
        ("def test_other(): pytest.warns(Warning)", "warns can't see the warnings"),
        ("def test_other(): __import__('sys').setprofile(print)", "sys.setprofile can't see"),
        ("def test_other(): assert calc.add((), t := (1,)) is not t", "A tuple is copied"),
        ("def test_other(): assert id(calc.add((), (1,))) != 0", "A tuple is copied"),
        ("def test_other(): assert type(calc.Tally) != int", "type() of a student's class"),
        ("def test_other(): assert_frame_equal(1, 2)", "assert_frame_equal can't take"),
        ("def test_other(caplog): pass", "caplog can't see"),
    ],
)
def test_what_cannot_work_is_refused_by_name(lab, line, words):
    head = "import pickle, subprocess, pytest, calc\n"
    head += "from importlib.machinery import SourceFileLoader as load\n"
    with pytest.raises(KitError, match=re.escape(words)) as refusal:
        check_reference(lab(RIGHT, head + line).assignment)
    assert "caplog" in line or "line 3 of" in str(refusal.value)


SHAPES = """\
class Vec:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return self.x == other.x
    def __add__(self, other): return Vec(self.x + other.x)
    def double(self): return Vec(self.x * 2)
    def move(self, by): self.x += by
class Box:
    def __init__(self, item): self.item = item
    def __eq__(self, other): return self.item == other.item
    def new(self):
        self.item = Vec(0)
        return self.item
    def spoil(self):
        raise ValueError
    def double(self): return Box(self.item.double())
Vec.ONE = Vec(1)
"""
FIVE, THREE = "<Vec with x=5>", "<Vec with x=3>"
SIDES = {
    "Vec(1) + Vec(2) == Vec(5)": f"vec + vec2 returned {THREE}, but it should return {FIVE}.",
    "Vec(5) == Vec(1) + Vec(2)": f"vec2 + vec3 returned {THREE}, but it should return {FIVE}.",
    "(e := Vec(5)) and e == sum([Vec(1)], Vec(2))": f"vec3 + vec2 returned {THREE}, but",
    "not (v := Vec(1)).move(2) and Vec(5) == v": f"`v` is {THREE}, but it should be {FIVE}.",
    "Box(Vec(5)) == Box(Vec(1)).double()": "box2.double() returned <Box with item=<Vec with x=2>>",
    "[Vec(5)] == [Vec(1) + Vec(2)]": f"`[Vec(1) + Vec(2)]` is [{THREE}], but it should be [{FIVE}]",
    "Vec(1) + Vec(2) == Vec.ONE": f"vec + vec2 returned {THREE}, but",
    "5 < Vec(3).x": "vec.x is 3, but it should be more than 5.",
    "Vec(3) == Vec(5)": f"`Vec(3)` is {THREE}, and `Vec(5)` is {FIVE}. The first should be equal",
    "Vec(1) + Vec(2) == Vec(2).double()": f"`Vec(1) + Vec(2)` is {THREE}, and `Vec(2).double()` is",
}


def test_the_side_that_the_test_built_is_the_expected_one(lab):
    tests = "from calc import *\n"
    tests += "".join(f"def test_{n}(): assert {line}\n" for n, line in enumerate(SIDES))
    [sheet] = lab(SHAPES, tests).grade(SHAPES, explain=False)
    starts = [r.message[: len(s)] for r, s in zip(sheet.results, SIDES.values(), strict=True)]
    assert starts == list(SIDES.values())


def test_the_steps_are_all_that_came_before_and_could_matter(lab):
    source = SHAPES + "def twice(f): return f() + f()\n"
    tests = """
        import pytest
        from calc import *
        def test_through_its_holder():
            other, box = Vec(9), Box(None)
            vec = box.new()
            with pytest.raises(ValueError): box.spoil()
            assert vec.x == 1
        def test_callback():
            assert twice(lambda: Vec(1).x) == 3
        """
    holder, callback = lab(SHAPES, tests).grade(source, explain=False)[0].results
    steps = ["box = Box(None)", "vec2 = box.new()", "box.spoil()  # raised ValueError"]
    assert holder.message.split("\n  ")[1:] == steps
    assert "Before that" not in callback.message


def test_methods_that_share_a_name_are_separate_things_to_fix(lab):
    tests = """
        from calc import *
        def test_made(): assert hasattr(Box(1), "size")
        def test_box(): assert Box(Vec(1)).double() == Box(Vec(3))
        def test_vec(): assert Vec(1).double() == Vec(3)
        def test_vec_again(): assert Vec(2).double().x == 5
        """
    results = lab(SHAPES, tests).grade(SHAPES)[0].results
    assert [result.follows for result in results] == ["", "", "", results[2].id]
    assert not any("reached no" in result.message for result in results)


def test_neither_a_prompt_nor_a_fakes_error_is_put_down_to_the_wrong_code(lab):
    source = 'def ask():\n    input("Guess: ")\n    print("High")\n'
    tests = """
        import calc, io
        def test_word(monkeypatch, capsys):
            monkeypatch.setattr("sys.stdin", io.StringIO("1\\n"))
            calc.ask()
            assert capsys.readouterr().out == "Guess: Low\\n"
        def test_fake(monkeypatch):
            monkeypatch.setattr("builtins.input", lambda _: next(iter([])))
            calc.ask()
        def test_own(): calc.ask(1)
        """
    word, fake, own = lab(RIGHT, tests).grade(source)[0].results
    assert "That was printed here:\n  calc.py, line 3" in word.message
    assert "called more often than the test expects" in fake.message
    assert "the test gave" not in own.message


def test_the_search_takes_a_float_for_a_whole_number_and_knows_shared_defaults(lab):
    right = "def warm(c):\n    return c * 9 / 5 + 32\n"
    right += (
        "def add(x, to=None):\n    to = [] if to is None else to\n    to += [x]\n    return to\n"
    )
    tests = """
        from calc import *
        def test_warm(): assert warm(100) == 212
        def test_add(): assert add(1) == [1] and add(2) == [2]
        """
    wrong = right.replace("+ 32", "- 32").replace("to=None", "to=[]")
    [sheet] = lab(right, tests, settings={"find_faulty_line": True}).grade(wrong)
    proven = [[p.says for p in result.places if p.proven] for result in sheet.results]
    assert proven == [[Advice.ARITHMETIC.value], [Advice.DEFAULT.value]]
