"""What a student is told. The wording is in the snapshots."""

import pytest
from helpers import failures

RIGHT = """\
def add(a, b):
    return a + b

def push(items, item):
    items.append(item)

def greet():
    print("Hello")
    print("Goodbye")

def first(items):
    return items[0]

class Tally:
    def __init__(self):
        self.count = 0

    def __eq__(self, other):
        return self.count == other.count

    def bump(self, by):
        if by < 0:
            raise ValueError("negative")
        self.count += by
"""
WRONG = (
    RIGHT.replace("a + b", "a * b")
    .replace("items.append(item)", "items = items + [item]")
    .replace("Goodbye", "Bye")
    .replace("items[0]", "items[1]")
    .replace("by < 0", "by < -5")
    .replace("+= by", "= by")
)
TESTS = """
    import unittest
    import pytest
    from calc import Tally, add, first, greet, push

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
        assert capsys.readouterr().out == "Hello\\nGoodbye\\n"

    def test_first():
        assert first([7]) == 7

    def test_count():
        tally = Tally()
        tally.bump(1)
        tally.bump(2)
        assert tally.count == 3

    def test_raises():
        with pytest.raises(ValueError):
            Tally().bump(-1)
    """
CHECKS = [
    "assert 5 > add(2, 3)",
    "assert add(2, 3) in (4, 5)",
    "assert isinstance(add(2, 3), (str, Tally))",
    "assert not add(1, -1)",
    "assert add(2, 3) == pytest.approx(5)",
    "assert [add(2, 3)] == [add(3, 2) - 1]",
    "total = add(2, 3); expected = 5; assert expected == total",
    "one, two = Tally(), Tally(); two.bump(1); assert one == two",
    "add(2, 3).upper()",
    "pytest.fail('Try harder.')",
    "unittest.TestCase().assertRaises(TypeError, add, 'a', 2)",
]


@pytest.mark.once
def test_messages_have_the_calls_both_values_and_the_line(lab, snapshot):
    [sheet] = lab(RIGHT, TESTS).grade(WRONG)
    assert [result.subject for result in sheet.results] == [
        *("add", "push", "greet", "first", "bump", "bump")
    ]
    assert [result.places[0].line for result in sheet.results[:4]] == [2, 5, 9, 12]
    assert sheet.results[1].mistake == "List not changed in place"
    assert failures(sheet) == snapshot


@pytest.mark.once
def test_each_kind_of_check(lab, snapshot):
    tests = "import pytest, unittest\nfrom calc import *\n"
    tests += "".join(f"def test_{n}(): {line}\n" for n, line in enumerate(CHECKS))
    [sheet] = lab(RIGHT, tests).grade(WRONG)
    told = [result.explanation for result in sheet.results]
    assert sheet.score == 0
    assert "\n".join(line for each in told for line in [each.headline, *each.details]) == snapshot


def test_failures_of_one_function_are_one_thing_to_fix(lab):
    tests = """
        import calc, pytest
        @pytest.mark.parametrize("n, items", [(n, []) for n in range(1, 4)])
        def test_it(n, items): assert calc.add(n, 9) == n + 9
        """
    first, *others = lab(RIGHT, tests).grade(RIGHT.replace("a + b", "a - b"))[0].results
    assert [(r.title, r.follows) for r in others] == [(f"test_it: {n}", first.id) for n in (2, 3)]


def test_an_unwritten_function_and_other_parameters_are_named(lab):
    tests = "import calc\ndef test_it(): assert calc.add(1, 2) == 3\n"
    sheets = lab(RIGHT, tests).grade("def add(a, b):\n    pass\n", "def add(a):\n    return a\n")
    assert [sheet.results[0].mistake for sheet in sheets] == ["Not written yet", "Other parameters"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('run(["python", "calc.py"], capture_output=True).stdout', "calc.py, line 2"),
        ('check_output(["python3", "calc.py"])', "python calc.py crashed:\n  calc.py, line 2"),
        ('check_output("cd . && python calc.py", shell=True)', 'File "calc.py", line 2'),
    ],
)
def test_a_program_that_crashes_shows_its_own_line(lab, call, words):
    tests = f"import subprocess\ndef test_it(): assert subprocess.{call}\n"
    source = "if __name__ == '__main__':\n    print({})\n"
    right, wrong = lab(source.format(1), tests).grade(source.format(1), source.format("1 / 0"))
    assert right.passed
    assert words in wrong.results[0].message
    assert "CalledProcessError" not in wrong.results[0].message


def test_only_those_objects_of_set_up_are_listed_that_the_test_uses(lab):
    tests = """
        import unittest, calc
        class All(unittest.TestCase):
            def setUp(self):
                self.used = calc.Tally()
                self.spare = calc.Tally()
                self.spare.bump(7)
            def test_it(self):
                self.used.bump(1)
                self.used.bump(2)
                self.assertEqual(self.used.count, 3)
        """
    [sheet] = lab(RIGHT, tests).grade(WRONG)
    assert "self.used = Tally()" in failures(sheet)
    assert "spare" not in failures(sheet)


def test_a_failed_is_names_the_object_and_a_wrong_variable_has_its_own_message(lab):
    right = "SIZE = 1\ndef same(items): return items\n"
    tests = """
        import calc
        def test_same():
            items = [1]
            assert calc.same(items) is items
        def test_size(): assert calc.SIZE == 1
        """
    [sheet] = lab(right, tests).grade("SIZE = 2\ndef same(items): return items[:]\n")
    same, size = sheet.results
    assert "returned [1], a separate object, but it should return `items` itself." in same.message
    assert (size.follows, size.message) == ("", "`calc.SIZE` is 2, but it should be 1.")


@pytest.mark.once
def test_a_doctest_file_earns_the_share_of_its_examples_that_pass(lab, snapshot):
    examples = """
        >>> from calc import *
        >>> add(2, 2)
        4
        >>> add(2, 3)
        5
        >>> push([], 1)
        >>> greet()
        Hello
        Goodbye
        >>> Tally().count
        0
        """
    slip = RIGHT.replace("a + b", "a * b")
    crash = RIGHT.replace("print", "pint")
    noisy = RIGHT.replace("items.append(item)", "print(item)")
    sheets = lab(RIGHT, examples, "it.txt").grade(RIGHT + "print(1)", slip, crash, noisy, "")
    assert [sheet.score for sheet in sheets] == [1, 0.75, 0.75, 0.99, 0]
    assert "\n".join(failures(sheets[n]) for n in (1, 3, 4)) == snapshot
    assert sheets[2].results[0].places[0].line == 8


@pytest.mark.once
def test_a_long_test_is_traced_from_its_last_call(lab):
    tests = """
        import calc
        def test_it():
            for n in range(10_000): calc.first([n])
            assert calc.add(2, 3) == 5
        """
    [sheet] = lab(RIGHT, tests).grade(RIGHT.replace("a + b", "a * b"))
    assert sheet.results[0].places[0].line == 2
    assert "`a = 2`" in failures(sheet)


def test_a_call_that_an_assertion_makes_and_silent_part_marks_are_explained(lab):
    tests = """
        import unittest, pytest
        from gradescope_utils.autograder_utils.decorators import partial_credit
        from calc import Tally, add
        class All(unittest.TestCase):
            def setUp(self):
                self.tally = Tally()
            def test_a(self):
                self.assertRaises(ValueError, self.tally.bump, -1)
            def test_b(self):
                pytest.raises(ValueError, self.tally.bump, by=-2)
            @partial_credit(5)
            def test_c(self, set_score=None):
                set_score(add(1, 4))
        """
    [sheet] = lab(RIGHT, tests).grade(WRONG)
    first, second, third = (result.message for result in sheet.results)
    assert "bump(-1) returned None, but it should raise ValueError." in first
    assert "bump(by=-2) returned None" in second
    assert "didn't give all of its points" in third
    assert "add(1, 4)  # gave 4" in third


def test_shared_lists_and_temporary_files_are_not_misread(lab):
    right = "def copy(rows): return [row[:] for row in rows]\ndef save(p): open(p, 'w').close()\n"
    tests = """
        from calc import copy, save
        def test_a():
            grid = [[1]]
            assert copy(grid)[0] is not grid[0]
        def test_b():
            grid = [[1]]
            copy(grid)[0][0] = 9
            assert grid == [[1]]
        def test_c(tmp_path):
            save(str(tmp_path / "out.csv"))
        """
    [sheet] = lab(right, tests).grade(right.replace("row[:]", "row").replace("'w'", "'r'"))
    first, second, third = (result.message for result in sheet.results)
    assert "one and the same object" in first
    assert second.startswith("`grid` is [[9]], but")
    assert "FileNotFoundError" in third
    assert "own folder" not in third
