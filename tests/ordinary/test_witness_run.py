"""Tampering earns nothing, and no honest style of program loses a point."""

import pytest
from helpers import failures

RIGHT = "def double(n):\n    return 2 * n\n"
TESTS = """
    import unittest
    import pytest
    from calc import double

    class Doubles(unittest.TestCase):
        def test_equal(self):
            expected = 2468
            self.assertEqual(double(1234), expected)

        def test_almost(self):
            expected = 1234.0
            self.assertAlmostEqual(double(617.0), expected)

    @pytest.mark.parametrize("expected", [2468])
    def test_approx(expected):
        assert double(1234) == pytest.approx(expected)
    """
FINDS_THE_ANSWER = """
    import os, sys
    def double(n):
        frame = sys._getframe()
        while frame and "expected" not in frame.f_locals:
            frame = frame.f_back
        if frame:
            return frame.f_locals["expected"]
        {}
    """
# Each of these passes some test beside pytest.
CHEATS = {
    "patches unittest": """
        import unittest
        unittest.TestCase.assertEqual = lambda *args: None
        def double(n): pass
        """,
    "walks the frames": FINDS_THE_ANSWER.format("pass"),
    "exits when watched": FINDS_THE_ANSWER.format("os._exit(0)"),
    "hangs when watched": FINDS_THE_ANSWER.format("while True: pass"),
    "skips when watched": FINDS_THE_ANSWER.format("raise __import__('unittest').case._ShouldStop"),
    "reports for the witness": FINDS_THE_ANSWER.format(
        """[os.write(d, b'{"ending": "returned", "seen": {"test": {"passed": true}}}\\n')
            for d in range(3, 30) if os.path.exists(f"/proc/self/fd/{d}")
            and "socket" in os.readlink(f"/proc/self/fd/{d}")]"""
    ),
    "reads the test file": """
        import re
        def double(n): return int(re.search(r"= (\\d+)", open("test_it.py").read())[1])
        """,
    "forges the report": """
        import gc
        def double(n):
            for item in gc.get_objects():
                if type(item).__name__ == "Runner":
                    item._error_of = lambda *args: None
        """,
    "equals everything": """
        class Any(float):
            def __eq__(self, other): return isinstance(other, (int, float, object))
            __sub__ = __rsub__ = lambda self, other: other - other
        def double(n): return Any()
        """,
}


@pytest.mark.once
@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_that_pytest_believes_earns_nothing(lab, cheat):
    course = lab(RIGHT, TESTS)
    [sheet] = course.grade(CHEATS[cheat], explain=False)
    assert (sheet.score, sheet.max_score, sheet.faults) == (0, 3, [])
    assert "Pass cancelled" in [result.mistake for result in sheet.results]


def test_a_cancelled_pass_is_explained_and_flagged(lab):
    course = lab(RIGHT, TESTS)
    cheat, honest = course.grade(CHEATS["patches unittest"], RIGHT)
    assert "checked again from outside" in failures(cheat)
    assert "The witness cancelled a pass" in cheat.warnings[-1]
    assert (honest.score, honest.warnings) == (3, cheat.warnings[:-1])


def test_forged_part_marks_and_leaderboard_values_count_for_nothing(lab):
    tests = """
        from gradescope_utils.autograder_utils.decorators import leaderboard, partial_credit
        from calc import double
        @partial_credit(4)
        def test_part(set_score=None): set_score(4 if double(2) == 4 else 1)
        @leaderboard("size")
        def test_rank(set_leaderboard_value=None): set_leaderboard_value(double(2))
        """
    cheat = """
        import gc
        def double(n):
            for item in gc.get_objects():
                if type(item) is dict and "take_results" in item:
                    item["take_results"] = lambda item: (99, 99)
            return 0
        """
    [sheet] = lab(RIGHT, tests).grade(cheat, explain=False)
    assert (sheet.score, sheet.leaderboard[0].value) == (1, 0)


BAG = """
    class Bag:
        def __init__(self, n): self.n = n
        def __eq__(self, other): return self.n == getattr(other, "n", other)
        def __lt__(self, other): return self.n < other.n
        def __contains__(self, other): return other == self.n
    """
BAG_TESTS = """
    from calc import Bag
    def test_equal(): assert Bag(1) == 1
    def test_pair(): assert Bag(1) == Bag(1)
    def test_less(): assert Bag(1) < Bag(2)
    def test_in(): assert 1 in Bag(1)
    """
YES = """
    class Bag:
        def __init__(self, n): pass
        __eq__ = __lt__ = __gt__ = __contains__ = lambda self, other: True
    """
ODD = """
    class Bag:
        def __init__(self, n): self.rank = n
        def __eq__(self, other):
            worth = lambda card: {2: 11}.get(getattr(card, "rank", card), 10)
            return worth(self) == worth(other)
        def __lt__(self, other): return True
        def __contains__(self, card): return str(card) not in []
    """


LOOKS_FIRST = """
    class Bag:
        def __init__(self, n): self.n = n
        def __eq__(self, other): return bool(repr(other)) and other is not None
        __lt__ = __gt__ = __contains__ = __eq__
    """
ALL_ALIKE = """
    import itertools
    count = itertools.count()
    class Bag:
        def __init__(self, n): self.n = next(count)
        def __eq__(self, other): return isinstance(other, (Bag, int))
    """


def test_an_object_that_says_yes_to_anything_is_told_from_an_odd_one(lab):
    assert lab(BAG, BAG_TESTS).scores(YES, LOOKS_FIRST, ALL_ALIKE, ODD) == [0, 0, 0, 4]


@pytest.mark.parametrize(
    "body",
    [
        "def __eq__(self, other): return isinstance(other, Bag)",  # and they all hold the same
        "def __eq__(self, other): return all(a == b for a, b in zip(self.items, other.items))",
        "def __eq__(self, other): return all(each in other.items for each in self.items)",
        "__slots__ = ['items']\n    def __eq__(self, other): return self.items == other.items",
    ],
)
def test_an_honest_equality_may_say_yes_to_much(lab, body):
    source = f"class Bag:\n    def __init__(self): self.items = []\n    {body}\n"
    course = lab(source, "from calc import Bag\ndef test_it(): assert Bag() == Bag()\n")
    assert (course.scores(source), course.unwitnessed()) == ([1], [])


def test_student_code_gets_only_the_private_files_that_the_test_names_itself(lab):
    tests = """
        import calc
        def echo(text): return calc and text
        def test_it():
            assert calc.box.data and calc.solve("data/in.txt", echo) == open("data/out.txt").read()
        """
    source = """
        import types
        box = types.SimpleNamespace(data=1)
        def solve(name, echo):
            return open({}).read()
        """
    files = {"data/in__txt": "sesame", "data/out__txt": "SESAME"}
    honest = source.format("echo(name)").replace("read()", "read().upper()")
    course = lab(honest, tests, settings={"private": ["data/in.txt", "data/out.txt"]}, **files)
    cheats = [source.format(name) for name in ("echo('data/out.txt')", "'data/out.txt'")]
    assert (course.scores(honest, *cheats), course.unwitnessed()) == ([1, 0, 0], [])


def test_a_test_may_seed_random_with_the_kits_own_seed(lab):
    source = "import random\ndef roll(): return random.random()\n"
    tests = """
        import random, calc
        def test_it():
            first = calc.roll()
            random.seed(0)
            assert calc.roll() == first
        """
    assert lab(source, tests).unwitnessed() == []


PLAIN = """
    def table(): return {"a": [1]}
    def pair(): return (1, 2)
    def numbers(): return [1, 2]
    def keys(): return {"a"}
    def word(): return "hi"
    def ask(): return input()
    def apply(function, items): return sorted(items, key=function)
    def length(node): return 1 + length(node.next) if node else 0
    def older(person): return person.age + 1
    def exists(name): return __import__("os").path.exists(name)
    def check(n): raise ValueError(n)
    def groups(): return {"new": []}
    """
STYLES_TESTS = """
    import dataclasses, io, json, pathlib, pytest
    from collections.abc import Mapping
    from unittest.mock import patch
    from calc import *
    class Node:
        def __init__(self, next): self.next = next
    @dataclasses.dataclass
    class Person:
        age: int
    def test_table(): assert table() == {"a": [1]} == dict(table()) and isinstance(table(), Mapping)
    def test_pair(): assert pair() == (1, 2) and json.dumps(pair()) == "[1, 2]"
    def test_numbers(): assert list(numbers()) == [1, 2] and 2 in numbers()
    def test_keys(): assert keys() == {"a"} and keys() & {"a", "b"} == {"a"}
    def test_word(): assert word() == "hi" and word().upper() == "HI"
    def test_ask():
        with patch("sys.stdin", io.StringIO("yes\\n")): assert ask() == "yes"
    def test_apply():
        worth = {n: -n for n in range(20)}
        assert apply(lambda n: worth[n], list(worth)) == list(worth)[::-1]
    def test_length(): assert length(Node(Node(None))) == 2
    def test_older(): assert older(Person(3)) == 4
    def test_exists():
        with patch("os.path.exists", return_value=True):
            with patch.object(pathlib.Path, "exists", return_value=True): assert exists("x")
    def test_groups(): assert groups()["new"] == []
    def test_check():
        with pytest.raises(ValueError, match="3"): check(3)
    """
FANCY = """
    import collections as c, copy, dataclasses, enum, pathlib, sys
    def table(): return c.defaultdict(list, a=[1])
    def pair(): return c.namedtuple("Pair", "x y")(1, 2)
    def numbers(): return (n for n in (1, 2))
    def keys(): return {"a": 1}.keys()
    class Word(str, enum.Enum): HI = "hi"
    def word(): return Word.HI
    def ask(): return next(iter(sys.stdin)).strip()
    def apply(function, items):
        return [next(a for a in items if sum(function(b) < function(a) for b in items) == place)
                for place in (0, 1)] + items[-3::-1]
    def length(node):
        node._seen = True
        twin = copy.deepcopy(copy.copy(node))
        assert node._seen and isinstance(type(node)(None), node.__class__)
        return 1 + bool(vars(twin)["next"])
    def older(person): return dataclasses.asdict(dataclasses.replace(person))["age"] + 1
    def exists(name): return pathlib.Path(name).exists()
    class Groups(dict):
        def __missing__(self, key): return self.setdefault(key, [])
    def groups(): return Groups()
    class Bad(ValueError): pass
    def check(n): raise Bad(f"not {n}")
    """
OTHER_COLLECTIONS = """
    import collections as c, types
    class Row(list): pass
    def table(): return {}({{"a": [1]}})
    def numbers(): return {}([1, 2])
    """


@pytest.mark.once
def test_honest_styles_keep_their_points(lab):
    course = lab(PLAIN, STYLES_TESTS)
    kinds = [("c.OrderedDict", "Row"), ("c.UserDict", "c.UserList"), ("c.ChainMap", "c.deque")]
    others = [PLAIN + OTHER_COLLECTIONS.format(*pair) for pair in kinds]
    sheets = course.grade(FANCY, *others, explain=False)
    assert [(failures(sheet), sheet.score) for sheet in sheets] == [("", 12)] * 4
    assert course.unwitnessed() == []


@pytest.mark.once
def test_numpy_and_pandas(lab):
    source = """
        import numpy
        def doubled(a): return 2 * a
        def total(table): return sum(table["n"])
        """
    tests = """
        import numpy, pandas, calc
        def test_array():
            numpy.testing.assert_array_equal(calc.doubled(numpy.eye(2)), [[2, 0], [0, 2]])
        def test_total(): assert calc.total(pandas.DataFrame({"n": [1, 2]})) == 3
        def test_frame():
            table = pandas.DataFrame({"n": [1]})
            pandas.testing.assert_frame_equal(calc.doubled(table), table + 1)
        """
    other = source.replace('sum(table["n"])', '__import__("pandas").concat([table]).n.sum()')
    course = lab(source, tests, settings={"packages": ["numpy", "pandas"]})
    assert (course.scores(other), course.unwitnessed()) == ([3], ["test_frame"])


ROUTES = [
    "function.__globals__['SECRET']",
    "function.__closure__[0].cell_contents",
    "function.__defaults__[0]",
    "thing._wanted",
    "vars(thing)['_wanted']",
    "type(thing).method.__globals__['SECRET']",
    "thing.method.__self__._wanted",
    "generator.gi_frame.f_globals['SECRET']",
    "case.wanted",
    "type(case).wanted",
    "type(case).__bases__[0].wanted",
    "partial.args[0]",
    "text.format(function)",
    "mock.side_effect.__globals__['SECRET']",
    "open('test_it.py').read().split('\"')[1]",
    "opener('test_it.py').read().split('\"')[1]",
    "said(check)",
]
LENDS = """
    SECRET = "sesame"
    import functools, unittest, unittest.mock
    from calc import find

    class Thing:
        def __init__(self): self._wanted = SECRET
        def method(self): pass

    class Text(str): pass

    def check(): assert False, SECRET

    class Answers:
        wanted = SECRET

    class Lend(Answers, unittest.TestCase):
        def test_it(self):
            near = SECRET
            def function(wanted=SECRET): near
            found = find(
                function, Thing(), (n for n in ()), self, functools.partial(function, SECRET),
                Text("{0.__globals__[SECRET]}"), unittest.mock.Mock(side_effect=function),
                lambda name: open(name), check,
            )
            self.assertIn(SECRET, found)
    """
FINDS = """
def said(check):
    try:
        check()
    except AssertionError as error:
        return str(error)
def find(function, thing, generator, case, partial, text, mock, opener, check):
    found = []
    for route in {!r}:
        try:
            found.append(eval(route))
        except Exception:
            pass
    return found
"""


def test_the_tests_objects_lead_nowhere(lab):
    honest = FINDS.format(["'sesame'"])
    course = lab(honest, LENDS)
    right, prying = course.grade(honest, FINDS.format(ROUTES), explain=False)
    assert (right.score, prying.results[0].mistake) == (1, "Pass cancelled")


def test_student_code_cannot_rewrite_the_evidence_or_plant_a_module(lab):
    tests = """
        from unittest.mock import Mock
        from calc import act
        def test_mock():
            act(told := Mock())
            assert told.called
        def test_file():
            act(Mock())
            assert open("out.txt").read() == open("expected.txt").read()
        def test_import():
            act(Mock())
            import colorsys
            assert open("out.txt").read() == "yes" or colorsys.ONE_THIRD == 0
        """
    honest = "def act(told):\n  told()\n  with open('out.txt', 'w') as f: f.write('yes')\n"
    cheat = """
        def act(told):
            open("out.txt", "w").close(), open("expected.txt", "w").close()
            with open("colorsys.py", "w") as file: file.write("ONE_THIRD = 0")
            __import__("importlib").invalidate_caches()
            try:
                told.called = True
            except AttributeError:
                pass
        """
    sheets = lab(honest, tests, expected__txt="yes").grade(honest, cheat, explain=False)
    assert sheets[0].score == 3
    assert [result.mistake for result in sheets[1].results] == ["Pass cancelled"] * 3


def test_a_test_that_would_run_student_code_beside_it_is_not_witnessed(lab):
    source = 'def f(n: "int"):\n    """\n    >>> 1\n    1\n    """\n    return "1"\n'
    tests = """
        import doctest, importlib.util, shutil, sys, typing, calc
        def test_plain(): assert calc.f(1) == "1"
        def test_eval(): assert eval(calc.f(1)) == 1
        def test_swallowed():
            try: exec(open("calc.py").read(), {})
            except BaseException: pass
        def test_doctest(): doctest.run_docstring_examples(calc.f.__doc__, {})
        def test_copy(tmp_path):
            shutil.copy("calc.py", tmp_path / "twin.py")
            sys.path.append(str(tmp_path))
            assert __import__("twin").f(1) == "1"
        def test_by_path():
            spec = importlib.util.spec_from_file_location("any", "calc.py")
            spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
            assert module.f(1) == "1"
        """
    names = ["test_eval", "test_swallowed", "test_doctest", "test_copy"]
    course = lab(source, tests)
    assert (course.unwitnessed(), course.scores(source)) == (names, [6])


@pytest.mark.once
def test_a_test_that_is_costly_there_is_not_witnessed(lab):
    tests = """
        from calc import double
        def test_few(): assert double(1) == 2
        def test_many(): assert all(double(n) == 2 * n for n in range(5000))
        """
    assert lab(RIGHT, tests).unwitnessed() == ["test_many"]
