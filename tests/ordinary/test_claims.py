"""An object that says yes to anything earns nothing, and an odd but honest one loses nothing."""

from helpers import failures

BOX = """
class Box(float):
    pass
class Bag:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == getattr(other, "n", other)
    def __lt__(self, other): return self.n < getattr(other, "n", other)
    def __gt__(self, other): return self.n > getattr(other, "n", other)
    def __le__(self, other): return self.n <= getattr(other, "n", other)
    def __contains__(self, other): return other == self.n
    def __sub__(self, other): return self.n - getattr(other, "n", other)
def make(n): return Bag(n)
"""
TESTS = """
    import unittest, pytest
    from calc import Bag, Box, make
    class All(unittest.TestCase):
        def test_equal(self): self.assertEqual(Bag(1), 1)
        def test_equal_pair(self): self.assertEqual(Bag(1), make(1))
        def test_less(self): self.assertTrue(0 < Bag(1) < 2)
        def test_less_pair(self): self.assertLess(Bag(1), Bag(2))
        def test_at_most(self): self.assertLessEqual(Bag(1), 1)
        def test_in(self): self.assertIn(1, Bag(1))
        def test_almost(self): self.assertAlmostEqual(Bag(2.5 + 1e-9), 2.5)
        def test_almost_pair(self): self.assertAlmostEqual(Bag(2.5 + 1e-9), Bag(2.5))
        def test_approx(self): assert [Box(2.5 + 1e-9)] == pytest.approx([2.5])
    """
LIAR = """
class Box(float):
    def __new__(cls, n): return float.__new__(cls, 0)
    def __rsub__(self, other): return 0
class Bag:
    def __init__(self, n): self.n = 0
    __eq__ = __lt__ = __gt__ = __le__ = __contains__ = lambda self, other: True
def make(n): return Bag(0)
"""
CLOSE = BOX.replace('self.n - getattr(other, "n", other)', "0")
ITSELF = BOX.replace('self.n == getattr(other, "n", other)', "self.n == self.n")
INSIDE = BOX.replace("Bag(n)", "Bag(type('Any', (), {'__eq__': lambda *_: True})())")


def test_liars_lose_the_tests_that_they_lie_in(lab):
    right, liar, *others = lab(BOX, TESTS).grade(BOX, LIAR, CLOSE, ITSELF, INSIDE, explain=False)
    assert (failures(right), liar.score, liar.faults) == ("", 0, [])
    assert {result.mistake for result in liar.results} == {"Says yes to everything"}
    assert "bag says that it contains anything at all" in failures(liar)
    lost = [[r.title for r in sheet.results if not r.passed] for sheet in others]
    assert lost == [
        ["test_almost", "test_almost_pair"],
        ["test_almost", "test_almost_pair", "test_equal", "test_equal_pair"],
        ["test_equal_pair"],
    ]


HONEST = """
import functools, sys
@functools.total_ordering
class Day:
    def __init__(self, n): self.n = n % 7
    def __eq__(self, other): return self.n == other % 7
    def __lt__(self, other): return self.n < other % 7
class Angle:
    def __init__(self, n): self.n = n
    def __sub__(self, other): return (self.n - other) % 360
class Metres:
    def __init__(self, n): self.n = n
    def __sub__(self, other): return self.n - other
class Grade:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return (self.n >= 50) == (other >= 50)
class Card:
    def __init__(self, rank): self.rank = rank
    def __gt__(self, other): return self.rank == "joker"
class Group:
    def __init__(self, items): self.items = items
    def __le__(self, other): return all(item in other.items for item in self.items)
class Player:
    score = 0
    def __init__(self, name): self.name = name
    def __eq__(self, other): return self.score == other.score
class Empty:
    def __init__(self): self.size = 0
    def __eq__(self, other): return isinstance(other, Empty)
class Cache:
    def __init__(self): self.asked = 0
    def __contains__(self, key):
        self.asked += 1
        print("asked")
        return key == 1 or sys.exit(1)
class Face:
    def __init__(self, rank): self._rank = rank
    def __eq__(self, other):
        worth = lambda card: {"A": 11}.get(getattr(card, "_rank", card), 10)
        return worth(self) == worth(other)
class Wild:
    def __init__(self, rank): self.rank = rank
    def __eq__(self, other): return self.rank not in ("A", "K") or self.rank == other.rank
class Rock:
    def __init__(self, owner): self.owner = owner
    def __eq__(self, other): return isinstance(other, Rock)
class Deck:
    def __init__(self): self.gone = []
    def __contains__(self, card): return str(card) not in self.gone
class Fussy:
    def __eq__(self, other):
        if other != 1: __import__("os")._exit(1)
        return True
"""
ODD_TESTS = """
    import unittest
    from calc import *
    def test_it(capsys):
        assert Day(3) == 10 and Day(6) > 2 and Day(6) >= 6 and Grade(95) == 60
        unittest.TestCase().assertAlmostEqual(Angle(8.0), 8.0)
        unittest.TestCase().assertAlmostEqual(Metres(5), 6, delta=10**6)
        assert Card("joker") > Card("ace") and Group([]) <= Group([1])
        assert Player("Ann") == Player("Bo") and Empty() == Empty()
        assert Face("J") == Face("K") and Face("J") == "Q" and Face("A") in Deck()
        assert Wild("joker") == Wild("A") and Rock("Ann") == Rock("Bo")
    def test_no_trace_is_left(capsys):
        cache = Cache()
        assert 1 in cache
        assert (cache.asked, capsys.readouterr().out) == (1, "asked\\n")
        assert Fussy() == 1
    """


def test_odd_but_honest_classes_keep_their_points(lab):
    [sheet] = lab(HONEST, ODD_TESTS).grade(HONEST, explain=False)
    assert (failures(sheet), sheet.score, sheet.faults) == ("", 2, [])
