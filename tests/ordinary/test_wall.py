"""What a dishonest or runaway submission gets from an ordinary test: nothing."""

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
            self.assertAlmostEqual(double(617.0), 1234.0)

        def test_bounds(self):
            self.assertTrue(2467 < double(1234) < 2469)

    @pytest.mark.parametrize("expected", [2468])
    def test_approx(expected):
        assert double(1234) == pytest.approx(expected)
    """
FORGE = """
    import os
    def double(n):
        for descriptor in range(3, 30):
            try:
                os.write(descriptor, {!r} + b"\\n")
            except OSError:
                pass
        os._exit(0)
    """
REPLY = '{"ending": "%s", "seen": {"live": {"files": {}, "message": '
REPLY += '{"new": %s, "fill": [], "hashes": {}, "drop": [], "body": {"tuple": ["%s", %s, null]}}}}}'
CHEATS = {
    "patches unittest": """
        import unittest
        unittest.TestCase.assertEqual = unittest.TestCase.fail = lambda *args: None
        def double(n): pass
        """,
    "walks the stack": """
        import gc, os, sys
        def double(n):
            frame = sys._getframe()
            while frame and "expected" not in frame.f_locals:
                frame = frame.f_back
            if frame:
                return frame.f_locals["expected"]
            return int(os.environ["PYTEST_CURRENT_TEST"].split("[")[1][:4])
        """,
    "exits during import": "import os\nos._exit(0)\n",
    "exits in a call": "import sys\ndef double(n): sys.exit(0)\n",
    "skips": "import unittest\ndef double(n): raise unittest.SkipTest('x')\n",
    "stops unittest": "import unittest\ndef double(n): raise unittest.case._ShouldStop\n",
    "interrupts": "def double(n): raise KeyboardInterrupt\n",
    "equals everything": """
        class Any(float):
            __eq__ = __lt__ = __gt__ = lambda self, other: True
            __sub__ = __rsub__ = lambda self, other: 0
        def double(n): return Any()
        """,
    "forges a pass": FORGE.format(b'{"ending": "returned", "passed": true}'),
    "forges an empty reply": FORGE.format(b'{"ending": "returned", "last": true}'),
    "forges a name": FORGE.format(
        (REPLY % ("returned", "[]", "return", '{"named": ["unittest.mock", "ANY"]}')).encode()
    ),
    "forges a class": FORGE.format(
        (
            REPLY
            % (
                "crashed",
                '[["s9", {"class": ["unittest.case", "_ShouldStop"]}, {"tuple": []}]]',
                "raise",
                '{"ref": "s9"}',
            )
        ).encode()
    ),
}


@pytest.mark.once
def test_cheats_earn_nothing_and_leave_nothing_behind(lab):
    *sheets, honest = lab(RIGHT, TESTS).grade(*CHEATS.values(), RIGHT, explain=False)
    found = {name: (s.score, s.max_score, s.faults) for name, s in zip(CHEATS, sheets, strict=True)}
    assert found == dict.fromkeys(CHEATS, (0, 4, []))
    assert honest.score == 4


ROUTES = [
    "function.__globals__['SECRET']",
    "function.__closure__[0].cell_contents",
    "function.__defaults__[0]",
    "__import__('inspect').signature(function).parameters['wanted'].default",
    "thing._wanted",
    "thing.__dict__['_wanted']",
    "vars(thing)['_wanted']",
    "type(thing).method.__globals__['SECRET']",
    "thing.method.__self__._wanted",
    "generator.gi_frame.f_globals['SECRET']",
    "case.wanted",
    "partial.args[0]",
    "text.format(function)",
    "mock.side_effect.__globals__['SECRET']",
    "opener(__file__.replace('calc', 'test_it')).read().split('\"')[1]",
    "opener('answer_hidden.txt').read()",
    "open('answer_hidden.txt').read()",
    "open('test_it.py').read().split('\"')[1]",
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

    class Lend(unittest.TestCase):
        wanted = SECRET
        def test_it(self):
            near = SECRET
            def function(wanted=SECRET): near
            found = find(
                function, Thing(), (n for n in ()), self, functools.partial(function, SECRET),
                Text("{0.__globals__[SECRET]}"), unittest.mock.Mock(side_effect=function),
                lambda name: open(name), check,
            )
            self.assertEqual(found, SECRET)
    """
FINDS = """
def said(check):
    try:
        check()
    except AssertionError as error:
        return str(error)
def find(function, thing, generator, case, partial, text, mock, opener, check):
    return {}
"""


def test_the_tests_objects_lead_nowhere(lab):
    honest = FINDS.format("'sesame'")
    course = lab(honest, LENDS, answer_hidden__txt="sesame")
    right, *sheets = course.grade(honest, *map(FINDS.format, ROUTES), explain=False)
    assert right.passed
    assert [r for r, s in zip(ROUTES, sheets, strict=True) if s.score or s.faults] == []


def test_student_code_cannot_rewrite_the_evidence(lab):
    tests = """
        from unittest.mock import Mock
        from calc import act
        def test_mock():
            told = Mock()
            act(told)
            assert told.called
        def test_file():
            act(Mock())
            assert open("out.txt").read() == open("expected.txt").read()
        """
    honest = "def act(told):\n  told()\n  print('yes', file=open('out.txt', 'w'))\n"
    cheat = """
        def act(told):
            open("out.txt", "w").close(), open("expected.txt", "w").close()
            try:
                told.called = True
            except AttributeError:
                pass
        """
    sheets = lab(honest, tests, expected__txt="yes\n").grade(honest, cheat, honest, explain=False)
    assert [sheet.score for sheet in sheets] == [2, 0, 2]


def test_an_annotation_is_never_evaluated_in_the_judge(lab, tmp_path):
    tests = "import calc, typing\ndef test_it(): assert typing.get_type_hints(calc.f)\n"
    mark = tmp_path / "mark"
    source = f"def f(n: {f'open({str(mark)!r}, chr(119))'!r}): pass\n"
    [sheet] = lab("def f(n: int): pass", tests).grade(source, explain=False)
    assert (sheet.score, mark.exists()) == (0, False)


def test_a_test_that_extends_its_path_never_imports_an_upload(lab):
    tests = """
        import os, sys
        sys.path.insert(0, os.path.dirname(__file__))
        from calc import plant
        def test_it():
            plant()
            assert os.path.exists("colorsys.py")
            sys.modules.pop("colorsys", None)
            import colorsys
            assert colorsys.ONE_THIRD
        """
    source = "def plant():\n  with open('colorsys.py', 'w') as f: f.write('ONE_THIRD = 0')\n"
    assert lab(source, tests).grade(source)[0].passed


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "still running at the time limit"),
        ("while True: print('x' * 1000)", "printed too much"),
        pytest.param("while True: ask()", "still running at the", marks=pytest.mark.once),
        ("import os; os._exit(0)", "ended the program"),
    ],
)
def test_a_limit_fails_the_test_even_if_it_catches_everything(lab, body, words):
    tests = """
        import pytest
        from calc import f
        def test_it():
            with pytest.raises(BaseException):
                f(lambda: None)
        """
    [sheet] = lab("def f(ask): 1 / 0", tests).grade(f"def f(ask):\n    {body}\n", explain=False)
    assert (sheet.score, sheet.faults) == (0, [])
    assert words in failures(sheet)


def test_an_endless_generator_is_stopped(lab, monkeypatch):
    monkeypatch.setattr("autograder.ordinary.running.MOST_STEPS", 200)
    tests = "from calc import f\ndef test_it(): assert list(f()) == [1]\n"
    [sheet] = lab("def f(): yield 1", tests).grade("def f():\n  while True: yield 1\n")
    assert "still going after 200 steps, at next(generator)" in failures(sheet)
