# ruff: noqa: PT009, PT027
import io
import os
import random
import subprocess
import sys
import tempfile
import unittest
from contextlib import redirect_stdout
from unittest import mock

import pytest
import shop
from fakes import Customer
from shop import Cart, Money, OutOfStock, with_tax

FIVE = Money(500)
PROGRAM = [sys.executable, shop.__file__]


class Base(unittest.TestCase):
    def setUp(self):
        self.cart = Cart()


class Carts(Base):
    @classmethod
    def setUpClass(cls):
        cls.price = Money(250)

    def setUp(self):
        super().setUp()
        self.cart.add("tea", 3)

    def test_total(self):
        self.cart.add("jam", price=4)
        self.assertEqual(self.cart.total(), 7)

    def test_subtests(self):
        for price, taxed in [(0, 0), (4, 5), (8, 10)]:
            with self.subTest(price=price):
                self.assertAlmostEqual(with_tax(price), taxed)

    def test_own_exception(self):
        with self.assertRaisesRegex(OutOfStock, "no unicorn") as caught:
            self.cart.add("unicorn")
        self.assertEqual(caught.exception.name, "unicorn")
        self.assertIsInstance(caught.exception, ValueError)

    def test_attribute_changed_in_place(self):
        self.cart.items.append(["jam", 4])
        self.cart.items[0][1] = 10
        self.assertEqual(self.cart.total(), 14)
        self.assertListEqual(self.cart.items, [["tea", 10], ["jam", 4]])

    def test_list_kept_by_the_object(self):
        mine = []
        cart = Cart(mine)
        cart.add("tea")
        self.assertEqual(mine, [["tea", 1]])
        mine.clear()
        self.assertEqual(len(cart), 0)
        self.assertFalse(cart)

    def test_protocols(self):
        self.assertIn("tea", self.cart)
        self.assertEqual(list(self.cart), ["tea"])
        self.assertEqual(self.cart.names, {"tea"})
        with self.assertRaises(AttributeError):
            self.cart.names = set()

    def test_operators(self):
        self.assertEqual(self.price + self.price, FIVE)
        self.assertEqual(2 * self.price, FIVE)
        self.assertNotEqual(self.price, FIVE)
        self.assertLess(self.price, FIVE)
        self.assertEqual(f"{FIVE} {FIVE!r}", "$5.00 Money(cents=500)")
        self.assertEqual(len({FIVE, Money(500)}), 1)


class Patches(unittest.TestCase):
    @mock.patch("builtins.input", mock.Mock(side_effect=["x", "7"]))
    @mock.patch("sys.stdout", new=io.StringIO())
    def test_input_and_stdout(self):
        self.assertEqual(shop.ask_age(), 7)
        self.assertEqual(sys.stdout.getvalue(), "Digits, please.\n")

    def test_stdin(self):
        with mock.patch("sys.stdin", io.StringIO("no\n8\n")), redirect_stdout(io.StringIO()) as out:
            self.assertEqual(shop.ask_age(), 8)
        self.assertEqual(out.getvalue(), "Age: Digits, please.\nAge: ")

    @mock.patch("builtins.print")
    @mock.patch("builtins.input", side_effect=["", "1"])
    def test_print(self, typed, printed):
        shop.ask_age()
        printed.assert_called_once_with("Digits, please.")

    def test_random(self):
        with mock.patch("random.randint", return_value=60) as randint:
            self.assertEqual(shop.roll(), 60)
        randint.assert_called_with(1, 6)
        with mock.patch("shop.random.randint", return_value=70):
            self.assertEqual(shop.roll(), 70)
        self.assertLessEqual(shop.roll(), 6)

    def test_seed(self):
        random.seed(5)
        wanted = [random.randint(1, 6) for _ in range(21)]
        random.seed(5)
        self.assertEqual([shop.roll() for _ in range(20)] + [random.randint(1, 6)], wanted)

    def test_open(self):
        with mock.patch("builtins.open", mock.mock_open(read_data="egg,2\n")) as opened:
            self.assertEqual(shop.read_prices("nowhere.csv"), {"egg": 2})
            shop.save("out.txt", ["a", "b"])
        opened().write.assert_called_once_with("a\nb")

    @mock.patch.object(shop, "with_tax", return_value=1)
    def test_inside_the_module(self, fake):
        self.assertEqual(shop.bill([5, 6]), 2)
        self.assertEqual(fake.call_count, 2)

    def test_method_and_constant(self):
        with mock.patch.object(Cart, "total", return_value=9), mock.patch("shop.TAX", 1):
            self.assertEqual((Cart().total(), with_tax(2)), (9, 4))
        self.assertEqual((Cart().total(), with_tax(4)), (0, 5))

    def test_recursion_is_counted(self):
        with mock.patch("shop.factorial", wraps=shop.factorial) as spy:
            self.assertEqual(shop.factorial(4), 24)
        self.assertEqual(spy.call_count, 4)

    def test_banned_builtin(self):
        with mock.patch("builtins.max", side_effect=RuntimeError("banned")):
            self.assertEqual(shop.bill([4]), 5)
            self.assertRaises(RuntimeError, shop.extremes, [1, 2])

    def test_own_object(self):
        customer = Customer()
        self.assertEqual(shop.notify(customer, "hi"), "HI")
        self.assertEqual(customer.inbox, ["hi"])

    def test_exit(self):
        with self.assertRaises(SystemExit) as caught:
            shop.give_up()
        self.assertEqual(caught.exception.code, 3)


class Programs(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def _keep(self, capsys):
        self.capsys = capsys

    def test_fixture_on_a_test_case(self):
        self.assertRaises(SystemExit, shop.give_up)
        self.assertEqual(self.capsys.readouterr().err, "Closed\n")

    def test_run(self):
        done = subprocess.run(PROGRAM, input="4\nquit\n", capture_output=True, text=True)
        self.assertEqual((done.stdout, done.returncode), ("> 5.0\n> ", 0))

    def test_crash(self):
        done = subprocess.run(PROGRAM, input=b"four\n", capture_output=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"ValueError", done.stderr)

    def test_conversation(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([PROGRAM[0], "-u", PROGRAM[1]], **pipes) as program:
            for price in (4, 8):
                print(price, file=program.stdin, flush=True)
                self.assertEqual(program.stdout.readline(), f"> {price * 1.25}\n")
            self.assertIsNone(program.poll())
            program.communicate("quit\n")
        self.assertEqual(program.returncode, 0)

    def test_file_from_a_program(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_call([*PROGRAM, os.path.join(folder, "out.txt")])
            with open(os.path.join(folder, "out.txt")) as file:
                self.assertEqual(file.read(), "saved")

    @unittest.skip("not this term")
    def test_left_out(self):
        self.fail()
