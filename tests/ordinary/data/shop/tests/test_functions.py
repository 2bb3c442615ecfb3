# ruff: noqa: F403, F405
import copy
import dataclasses
import enum
import importlib
import inspect
import itertools
import runpy
from collections import Counter
from pathlib import Path

import fakes
import pytest
import shop
from shop import *

pytestmark = pytest.mark.week(3)
STOCK = {"top": [["tea"]]}


class Half(Offer):
    def __init__(self):
        super().__init__("half")

    def off(self, price):
        return price / 2


@pytest.mark.parametrize(("price", "taxed"), [(4, 5), (0.1, 0.125)])
def test_tax(price, taxed):
    assert with_tax(price) == pytest.approx(taxed)


@pytest.mark.parametrize(("money", "text"), [(Money(5), "$0.05"), (2 * Money(5), "$0.10")])
def test_objects_as_parameters(money, text):
    assert str(money) == text


@pytest.mark.parametrize("shelves", [STOCK, {"top": [["tea"], []]}])
def test_changed_in_place(shelves):
    assert restock(shelves, "jam") is shelves["top"]
    assert shelves["top"][0] == ["tea", "jam"]


def test_fixtures(cart, student):
    assert isinstance(cart, Cart)
    assert type(cart) is Cart
    assert not isinstance(cart, Money)
    assert vars(cart) == {"items": [["tea", 3]]}
    assert student == "Ann"


def test_raises(cart):
    with pytest.raises(shop.OutOfStock, match="unicorn"):
        cart.add("unicorn")
    with pytest.raises(TypeError):
        with_tax("four")


def test_kinds_of_value():
    pair = extremes([3, 1, 2])
    assert pair == (1, 3)
    assert (pair.low, pair[1], pair._asdict()) == (1, 3, {"low": 1, "high": 3})
    assert tally("aab").most_common(1) == [("a", 2)]
    assert type(tally("")) is Counter
    assert by_letter(["tea"])["x"] == []
    assert [size.name for size in Size] == ["SMALL", "LARGE"]
    assert Size(2) is Size.LARGE is Size["LARGE"]
    assert tally([Size.SMALL, Money(1), Money(1)]) == {Size.SMALL: 1, Money(1): 2}


def test_library_classes():
    assert issubclass(Size, enum.Enum)
    assert not isinstance(Money(1), enum.Enum)
    assert dataclasses.asdict(Money(5)) == {"cents": 5}


def test_reload():
    sell("tea")
    assert importlib.reload(shop).SOLD == []


def test_subclass_of_list():
    shelf = Shelf([1])
    shelf.append(2)
    shelf += [3]
    assert (shelf, shelf.top()) == ([1, 2, 3], 3)


def test_object_that_equals_a_number():
    assert Share(6, 3) == 2
    assert Share(6, 3) != 3


def test_generator():
    assert inspect.isgenerator(tickets())
    assert list(itertools.islice(tickets(5), 3)) == [5, 6, 7]


def test_callbacks():
    assert best(["tea", "coffee"], key=len) == "coffee"
    assert best([1, 2, 3], lambda n: -shop.factorial(n)) == 1
    with pytest.raises(ZeroDivisionError):
        best([0], lambda n: 1 / n)


def test_subclass_in_the_test():
    assert (Half().apply(8), Half().name) == (4, "half")
    assert isinstance(Half(), Offer)
    with pytest.raises(TypeError, match="abstract"):
        Offer("none")


def test_copies(cart):
    twin = copy.deepcopy(cart)
    twin.add("jam")
    assert (len(cart), len(twin)) == (1, 2)


def test_looking_at_code():
    assert with_tax.__doc__ == "The price and its tax."
    assert shop.__doc__.startswith("A little")
    assert list(inspect.signature(Cart.add).parameters) == ["self", "name", "price"]
    assert inspect.getsource(factorial).count("factorial") == 2
    assert inspect.isfunction(factorial)
    assert not hasattr(shop, "nothing")


def test_capsys(monkeypatch, capsys):
    answers = iter(["x", "30"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    assert ask_age() == 30
    assert capsys.readouterr().out == "Digits, please.\n"


def test_surroundings(monkeypatch):
    monkeypatch.setenv("CURRENCY", "EUR")
    monkeypatch.setattr("time.time", lambda: 12.5)
    monkeypatch.setattr(shop, "TAX", 0)
    assert (currency(), stamp(), with_tax(1)) == ("EUR", 12, 1)
    monkeypatch.undo()
    assert currency() == "USD"


def test_data_file():
    assert read_prices(Path(__file__).with_name("prices.csv")) == {"tea": 3, "jam": 4}


def test_tmp_path(tmp_path, monkeypatch):
    for price in "12":
        (tmp_path / "in.csv").write_text(f"egg,{price}\n")
        assert read_prices(str(tmp_path / "in.csv")) == {"egg": int(price)}
    monkeypatch.chdir(tmp_path)
    save("out.txt", ["a", "b"])
    assert (tmp_path / "out.txt").read_text() == "a\nb"
    with pytest.raises(FileNotFoundError) as caught:
        read_prices(tmp_path / "absent.csv")
    assert caught.value.filename == str(tmp_path / "absent.csv")


def test_as_a_program(monkeypatch, capsys):
    answers = iter(["4", "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    monkeypatch.setattr("sys.argv", ["shop.py"])
    runpy.run_path(shop.__file__, run_name="__main__")
    assert capsys.readouterr().out == "5.0\n"


class TestState:
    log = []

    @pytest.fixture(autouse=True)
    def _name(self):
        self.name = "tea"

    def setup_method(self):
        self.cart = Cart()

    def test_everything_is_new(self):
        for earlier in (self.log, fakes.SEEN):
            earlier.append(self.name)
            assert earlier == ["tea"]
        assert (sell(self.name), len(self.cart)) == (1, 0)
