"""Ways in which course tests reach into Python itself, and that student code has to feel."""

import os
import sys

from helpers import failures

RIGHT = """
    import abc, os
    def count(n): return 1 + count(n - 1) if n else 0
    def total(numbers: list[int]) -> int: return sum(numbers)
    def draw():
        import turtle
        turtle.forward(5)
    def greet(screen): print("Hi", file=screen)
    def is_there(name): return os.path.exists(name)
    def parse(text: str | None):
        try:
            return int(text)
        except ValueError as error:
            raise LookupError(text) from error
    def same(text): return text
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self): pass
    """
WRONG = """
    def count(n): return 1 + count(n - 1)
    def total(numbers: list[str]): return numbers[0] + total(numbers[1:]) if numbers else 0
    def draw(): pass
    def greet(screen): screen.getvalue()
    def is_there(name): return False
    def parse(text: int | None): raise LookupError(text)
    def same(text): return text + "!"
    class Shape: pass
    """
TESTS = """
    import abc, inspect, os, sys, typing
    import pytest
    from unittest.mock import MagicMock, patch
    import calc

    def test_recursion_is_counted():
        with patch("calc.count", wraps=calc.count) as spy:
            assert calc.count(100) == 100
        assert spy.call_count == 101
    def test_a_low_limit_bans_recursion():
        sys.setrecursionlimit(60)
        assert calc.total([1] * 200) == 200
    def test_a_high_limit_allows_it():
        sys.setrecursionlimit(3000)
        assert calc.count(2000) == 2000
    def test_a_fake_module():
        sys.modules["turtle"] = turtle = MagicMock()
        calc.draw()
        turtle.forward.assert_called_once_with(5)
    def test_a_patch_by_assignment():
        os.path.exists = lambda name: True
        assert calc.is_there("nowhere")
    def test_the_screen_as_an_argument(capsys):
        calc.greet(sys.stdout)
        assert capsys.readouterr().out == "Hi\\n"
    def test_annotations():
        signature = inspect.signature(calc.total)
        assert signature.parameters["numbers"].annotation == list[int]
        assert signature.return_annotation is int
    def test_abstract():
        assert inspect.isabstract(calc.Shape)
    def test_metaclass():
        assert isinstance(calc.Shape, abc.ABCMeta) and isinstance(calc.Shape, type)
    def test_a_union():
        assert typing.get_type_hints(calc.parse)["text"] == typing.Optional[str]
    def test_the_cause_of_an_exception():
        with pytest.raises(LookupError) as caught:
            calc.parse("x")
        assert type(caught.value.__cause__) is ValueError
        assert caught.value.__context__ is caught.value.__cause__
    def test_numbers_of_any_size():
        for numbers in ([1, -2], [True, 1], [1, -(2**70)]):
            assert repr(calc.same(tuple([numbers[:]]))) == repr((numbers,))
            assert calc.total(numbers) == sum(numbers)
    def test_the_same_text():
        text = "two words"
        assert calc.same(text) is text and not calc.same(text) is not text
    """


def test_they_work_and_leave_the_judge_as_it_was(lab):
    def state():
        return sys.getrecursionlimit(), os.path.exists, sys.modules.get("turtle")

    before = state()
    right, wrong = lab(RIGHT, TESTS).grade(RIGHT, WRONG, explain=False)
    assert (failures(right), right.score, right.faults) == ("", 13, [])
    assert (wrong.score, wrong.faults) == (0, [])
    assert "RecursionError" in wrong.results[0].message
    assert "co_flags" not in wrong.results[0].message
    assert state() == before


def test_a_star_import_is_no_step_of_the_story(lab):
    source = "__all__ = ['one']\ndef one(): return 2\n"
    tests = """
        def test_it():
            exec("from calc import *", found := {})
            assert not found["one"]()
        """
    for sheet in lab(source, tests).grade(source, source.partition("\n")[2], explain=False):
        assert "one()" in sheet.results[0].message
        assert "__all__" not in sheet.results[0].message
