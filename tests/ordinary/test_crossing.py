"""Correct programs in another style than the reference's, and tests that read clocks."""

import ast

import pytest
from helpers import failures

from autograder.errors import KitError
from autograder.grading.grade import check_reference
from autograder.ordinary import clocks

COLLECTIONS = """
    import collections as c, types
    class Groups(dict):
        def __missing__(self, key): return self.setdefault(key, [])
    class Ordered(c.OrderedDict): pass
    class Tally(c.Counter): pass
    class Row(list): pass
    class Bag(set): pass
    def tables():
        kinds = dict, Groups, Ordered, c.OrderedDict, c.UserDict, c.ChainMap, types.MappingProxyType
        return [kind({"a": [1]}) for kind in kinds]
    def views(table): return table.keys(), table.values(), table.items()
    def add(table): table["b"] = 2
    def others(): return Groups(), Tally("aa"), Row([[1]]), c.UserList([[1]]), Bag("a")
    def listed(view): return list(view)
    """
COMPARES = """
    import json
    from collections.abc import Mapping
    from calc import *
    def test_it():
        for table in tables():
            keys, values, items = views(table)
            assert table == {"a": [1]} == dict(table) and table != {} and isinstance(table, Mapping)
            assert keys == {"a"} and keys & {"a", "b"} == {"a"} and list(values) == [[1]]
            assert items == {"a": [1]}.items() and ("a", [1]) in items and len(items) == 1
            assert not isinstance(table, dict) or json.dumps(table) == '{"a": [1]}'
        keys = views(table := tables()[0])[0]
        add(table)
        assert list(keys) == ["a", "b"]
        groups, tally, row, user, bag = others()
        groups["x"].append(1)
        assert groups == {"x": [1]} and (tally["a"], tally["z"]) == (2, 0) and bag == {"a"}
        assert row == [[1]] == user and json.dumps([row, tally]) == '[[[1]], {"a": 2}]'
        assert listed({"a": [1]}.items()) == [("a", [1])] and listed({1: []}.values()) == [[]]
    """


def test_views_and_other_collections(lab):
    [sheet] = lab(COLLECTIONS, COMPARES).grade(COLLECTIONS, explain=False)
    assert (failures(sheet), sheet.score, sheet.faults) == ("", 1, [])


STYLES = """
    import copy, dataclasses as d, io, types
    class Account:
        @property
        def rate(self): return 1
        @staticmethod
        def bank(): pass
        @classmethod
        def empty(cls): pass
    def rate(): return Account().rate
    def records(p):
        assert d.is_dataclass(p) and [f.name for f in d.fields(p)] == ["name", "tags", "friend"]
        assert d.fields(p)[0].type is str
        assert d.asdict(p)["friend"] == {"name": "b", "tags": [], "friend": None}
        assert d.astuple(p) == ("a", [1], ("b", [], None))
        assert vars(p.friend) == copy.copy(vars(p.friend)) == d.asdict(p.friend)
        assert "tags" in dir(p)
        return type(p)("c"), p.__class__("d"), d.replace(p.friend, name="e")
    def nodes(node):
        assert not hasattr(node, "_seen") and not d.is_dataclass(node)
        node._seen = True
        assert node._seen and copy.copy(node)._seen and vars(node)["_seen"]
        del node._seen
        assert not hasattr(node, "_seen")
        head, tail = copy.deepcopy([node, node.next])
        assert head.next is tail is not node.next
        node.__dict__.update(next=type(node)(None))
        return node.next
    def tuples(point):
        assert point._fields == ("x", "y") and point._asdict() == {"x": 1, "y": 2}
        return point._replace(x=3), type(point)(4, 5), point._make([6, 7])
    def enums(suit):
        kind = type(suit)
        assert (suit.name, suit.value, list(kind.__members__)) == ("RED", 1, ["RED", "BLACK"])
        assert copy.deepcopy(suit) is suit is kind(1) is kind["RED"] is kind.RED
        return list(kind)
    def kinds(account, table, file, space):
        assert isinstance(account, Account) and type(account) != Account
        assert isinstance(table, dict) and not isinstance(table, Account)
        assert isinstance(file, io.TextIOBase) and isinstance(space, types.SimpleNamespace)
        return vars(type(space)(**vars(space))), table
    def read(path): return open(path).read()
    def write(path):
        with open(path, "w") as file: file.write("c")
    """
OBJECTS = """
    import collections, dataclasses, enum, inspect, io, types
    from unittest.mock import MagicMock, PropertyMock, create_autospec, patch
    from calc import *
    from fakes import Node
    @dataclasses.dataclass
    class P:
        name: str
        tags: list = dataclasses.field(default_factory=list)
        friend: "P" = None
    class Suit(enum.Enum):
        RED = 1
        BLACK = 2
    def test_the_tests_objects():
        assert records(P("a", [1], P("b"))) == (P("c"), P("d"), P("e"))
        node = Node(Node(None))
        old = node.next
        assert nodes(node) is node.next is not old
        assert tuples(collections.namedtuple("Point", "x y")(1, 2)) == ((3, 2), (4, 5), (6, 7))
        assert enums(Suit.RED) == [Suit.RED, Suit.BLACK]
    def test_classes():
        for account in MagicMock(spec=Account), create_autospec(Account, instance=True):
            table = MagicMock(spec=dict)
            found = kinds(account, table, io.StringIO(), types.SimpleNamespace(n=1))
            assert found == ({"n": 1}, table) and not table.mock_calls
        with patch.object(Account, "rate", new_callable=PropertyMock, return_value=5) as fake:
            assert rate() == 5
        assert rate() == 1 == fake.call_count
        with patch.object(Account, "bank", staticmethod(lambda: 3)):
            assert Account().bank() == 3
        assert isinstance(inspect.getattr_static(Account, "bank"), staticmethod)
        assert isinstance(vars(Account)["empty"], classmethod)
    def test_file_times(tmp_path):
        path = tmp_path / "a"
        for text in "abab":
            path.write_text(text)
            before = path.stat().st_mtime_ns
            assert read(path) == text and path.stat().st_mtime_ns == before
        write(path)
        assert path.stat().st_mtime_ns >= before
    """


def test_student_code_uses_the_tests_objects_in_any_style(lab):
    fakes = "class Node:\n  def __init__(self, next): self.next = next\n"
    [sheet] = lab(STYLES, OBJECTS, fakes__py=fakes).grade(STYLES, explain=False)
    assert (failures(sheet), sheet.score, sheet.faults) == ("", 3, [])


PRIES = """
    import dataclasses
    def pry(record, case, mock):
        record._wanted = 0
        for route in (
            lambda: vars(record), lambda: dataclasses.asdict(record),
            lambda: dataclasses.fields(record),
            lambda: type(record)._wanted, lambda: setattr(type(record), "n", 0),
            lambda: record.__peer__.ask("get", type(record), "mro")(),
            lambda: vars(case), lambda: type(case).wanted, lambda: type(case)(),
            lambda: vars(mock), lambda: type(mock)(), lambda: type(case).__bases__[0].wanted,
        ):
            try:
                yield repr(route())
            except (AttributeError, TypeError):
                yield "no"
    """
HIDES = """
    import dataclasses, unittest, unittest.mock
    from calc import pry
    @dataclasses.dataclass
    class Record:
        n: int = 1
        _wanted: str = "sesame"
    class Answers:
        wanted = "sesame"
    class Hides(Answers, unittest.TestCase):
        def test_it(self):
            record, mock = Record(), unittest.mock.Mock()
            mock.method("sesame")
            found = list(pry(record, self, mock))
            assert found[3:] == ["no"] * 9
            assert "sesame" not in str(found) and (record._wanted, Record.n) == ("sesame", 1)
    """


def test_those_styles_reach_nothing_private(lab):
    [sheet] = lab(PRIES, HIDES).grade(PRIES, explain=False)
    assert (failures(sheet), sheet.score, sheet.faults) == ("", 1, [])


@pytest.mark.parametrize(
    ("body", "is_timing"),
    [
        ("t = time.time(); f(); assert time.time() - t < 1", True),
        ("a = tick(); f(); b = tick(); return b - a", True),
        ("self.t = time.monotonic_ns(); f(); self.took = time.monotonic_ns() - self.t", True),
        ("t = datetime.now(); f(); self.assertLess((datetime.now() - t).seconds, 1)", True),
        ("end = time.time() + 1; f(); assert time.time() < end", True),
        ("ts = [time.perf_counter() for _ in f()]; assert ts[1] - ts[0] < 1", True),
        ("assert timeit.timeit(f, number=9) < 1", True),
        ("t = time.time(); stamp = f(); assert t <= stamp <= time.time()", False),
        ("assert time.time() - f().stamp < 5", False),
        ("due = datetime.now() + DAY; assert f(due) == (due - datetime.now()).days", False),
        ("t = time.perf_counter(); f(); print(time.perf_counter() - t)", False),
    ],
)
def test_timing_is_told_from_a_timestamp(body, is_timing):
    head = "import time, timeit\nfrom time import time as tick\nfrom datetime import datetime\n"
    tree = clocks.mark_timing(ast.parse(f"{head}def test(self): {body}"))
    assert (clocks.HOOK in ast.unparse(tree)) == is_timing


def test_a_test_that_times_a_call_is_refused(lab):
    tests = "import time, calc\ndef test_it():\n  t = time.time(); calc.f()\n"
    with pytest.raises(KitError, match=r"(?s)times the student's code.*`seconds`") as refusal:
        check_reference(lab("def f(): pass", tests + "  assert time.time() - t < 9\n").assignment)
    assert "line 4 of" in str(refusal.value)
