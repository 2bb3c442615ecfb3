"""Generated cases pass a right program in another style, and fail a typical wrong one."""

import shlex

import pytest
from drafting import new_lab, run_new

from autograder.authoring.audit import possible_bugs
from autograder.course.generated import parse_call, read_generated
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of

pytestmark = pytest.mark.once

CLOCK = """\
hour, minute = input("Time: ").split(":")
print(f"{int(hour) % 12 or 12}:{minute}", "AM" if int(hour) < 12 else "PM")
"""
MENU = """\
while (choice := input("1) Greet 2) Quit: ")) != "2":
    if choice == "1":
        print("Hello")
    else:
        print("Invalid")
"""
POSITIVE = """\
def ask():
    while True:
        value = int(input("Size: "))
        if value > 0:
            return value
        print("It must be positive.")
print(ask() * 2)
"""
FRACTION = """\
class Fraction:
    def __init__(self, n, d):
        self.n, self.d = n, d
    def __lt__(self, other):
        return self.n * other.d < other.n * self.d
"""
PASSING = """\
def passing(path):
    return [name for name, mark in map(str.split, open(path)) if int(mark) >= 60]
"""
BRACKETS = """\
def balanced(text):
    stack = []
    for sign in text:
        if sign in "([{":
            stack.append(sign)
        elif not stack or stack.pop() != {")": "(", "]": "[", "}": "{"}[sign]:
            return False
    return not stack
"""
BEST = """\
scores = []
while (score := int(input("Score: "))) >= 0:
    scores.append(score)
print(max(scores))
"""
MEAN = "def mean(xs):\n    if not xs:\n        return 0\n    return sum(xs) / len(xs)\n"
PRICE = """\
def price(size):
    if size == "small":
        return 2
    else:
        return 3
"""
STOCK = """\
class Stock:
    def __init__(self):
        self.counts = {}
    def add(self, item, count):
        self.counts[item] = self.counts.get(item, 0) + count
    def count(self, item):
        return self.counts.get(item, 0)
"""
DAYS = """\
def days(month):
    count = 31
    if month == 2:
        count = 28
    elif month in (4, 6, 9, 11):
        count = 30
    return count
"""
IN_RANGE = """\
total = 0
while (score := int(input("Score: "))) != -1:
    if score < 0 or score > 100:
        print("Out of range")
    else:
        total += score
print(total)
"""
CARD = """\
class Card:
    def __init__(self, owner, balance):
        self.owner, self.balance = owner, balance
    def top_up(self, amount):
        if amount <= 0:
            raise ValueError("It must be positive.")
        self.balance += amount
    def ride(self, stop, fare):
        self.balance -= fare
"""
TAX = "def with_tax(price):\n    return round(price * 1.05, 2)\n"
HALF_UP = ("round(price * 1.05, 2)", "int(price * 105 + 0.5) / 100")
REPORT = """\
def report(source, target):
    with open(target, "w") as file:
        print(sum(map(int, open(source))), file=file)
"""
REPORT_FILES = {"e.txt": "report('my data.txt', 'sum.txt')", "my data.txt": "4\n90\n17\n"}
ONE_WAY = ("sum(map(int, open(source)))", "sum(int(line) for line in open(source))")
ADD_TASK = """\
def add(path, task):
    text = open(path).read()
    if task in text.split():
        return False
    with open(path, "a") as file:
        print(task, file=file)
    return True
"""
TANK = """\
class Tank:
    def __init__(self):
        self.level = 0
    def fill(self, amount):
        self.level += amount
    def drain(self, amount):
        if amount > self.level:
            raise ValueError("There isn't that much.")
        self.level -= amount
"""
ONLY_REAL_MONTHS = ("count = 31", "count = [31, 31][month // 7]")
# Each has a solution, its other files, and edits that make a right and a wrong program of it.
LABS = {
    "times": (CLOCK, {"a.in": "14:05\n"}, ("{minute}", "{int(minute):02}"), ("< 12", "<= 12")),
    "menu of numbers": (
        MENU,
        {"a.in": "1\n2\n"},
        ('choice == "1"', "int(choice) == 1"),
        ('choice == "1"', "True"),
    ),
    "refusal after a return": (POSITIVE, {"a.in": "7\n"}, ("> 0", ">= 1"), ("> 0", ">= 0")),
    "order of a set": (
        "def unique(xs):\n    return list(set(xs))\n",
        {"e.txt": "unique([9, 2, 2, 3])"},
        ("set(xs)", "dict.fromkeys(xs)"),
        ("set(xs)", "set(xs[:-1])"),
    ),
    "tie in a set": (
        "def mode(xs):\n    return max(set(xs), key=xs.count)\n",
        {"e.txt": "mode([9, 2, 2, 3])"},
        ("set(xs)", "xs"),
        ("max", "min"),
    ),
    "drawing": (
        "def tree(n):\n    for i in range(n):\n        print(' ' * (n - i) + '*' * (2 * i + 1))\n",
        {"e.txt": "tree(3)"},
        ("+ 1))", "+ 1), '')"),
        ("' ' * (n - i) + ", ""),
    ),
    "a class named as one of Python's": (
        FRACTION,
        {"e.txt": "a = Fraction(1, 2)\nb = Fraction(2, 6)\na < b\n"},
        ("self.n * other.d < other.n * self.d", "self.n / self.d < other.n / other.d"),
        ("self.n * other.d < other.n * self.d", "self.n < other.n"),
    ),
    "a sorted data file": (
        PASSING,
        {"e.txt": "passing('marks.txt')", "marks.txt": "Ann 90\nBob 40\nCy 70\n"},
        (">= 60", "> 59"),
        (">= 60", "> 60"),
    ),
    "three conditions": (
        "def strong(p):\n    return len(p) > 7 and not p.isalpha() and p != p.lower()\n",
        {"e.txt": "strong('Secret123')\nstrong('abc')"},
        ("> 7", ">= 8"),
        (" and not p.isalpha()", ""),
    ),
    "signs alone, copied from the prompt": (
        "def closed(text):\n    return text.count('(') == text.count(')')\n",
        {"e.txt": ">>> closed('(())')\nTrue\n"},
        ("text.count(')')", "len(text) / 2"),
        ("==", ">="),
    ),
    "brackets that cross": (
        BRACKETS,
        {"e.txt": "balanced('([])') == True\nassert not balanced('(()')"},
        ("not stack or", "stack == [] or"),
        ("stack.pop() !=", "stack.pop() == 0 =="),
    ),
    "a sentinel": (BEST, {"a.in": "80\n95\n-1\n"}, (">= 0", "!= -1"), (">= 0", "> 9")),
    "negative numbers beside a sentinel": (
        IN_RANGE,
        {"a.in": "70\n85\n-1\n"},
        ("score < 0 or score > 100", "not 0 <= score <= 100"),
        ("score < 0 or ", ""),
    ),
    "code for an empty answer": (
        'name = input("Name: ")\nif not name:\n    name = "stranger"\nprint("Hello", name)\n',
        {"a.in": "Grace\n"},
        ("not name", 'name == ""'),
        ("not name", "False"),
    ),
    "a method's boundary": (
        CARD,
        {"e.txt": "c = Card('Ana', 10)\nc.top_up(5)\nc.ride('Park', 3)\nc.balance\nc.owner"},
        ("amount <= 0", "not amount > 0"),
        ("<= 0", "< 0"),
    ),
    "rounding": (TAX, {"e.txt": "with_tax(12.4)"}, HALF_UP, (HALF_UP[0], "int(price * 105) / 100")),
    "halves": (
        "def middle(a, b):\n    return round((a + b) / 2)\n",
        {"e.txt": "middle(4, 10)"},
        ("round((a + b) / 2)", "(a + b + 1) // 2"),
        ("round((a + b) / 2)", "(a + b) // 2"),
    ),
    "a file that is already there": (REPORT, REPORT_FILES, ONE_WAY, ('"w"', '"a"')),
    "a file that is left as it was": (
        ADD_TASK,
        {"e.txt": "add('list.txt', 'eggs')\nadd('list.txt', 'jam')", "list.txt": "milk\neggs\n"},
        ("        return False", "        open(path, 'w').write(text)\n        return False"),
        ("        return False", "        open(path, 'w')\n        return False"),
    ),
    "the layout of JSON": (
        'import json\ndef save(n):\n    json.dump({"b": n, "a": 1}, open("n.json", "w"))\n',
        {"e.txt": "save(4)"},
        ('"w")', '"w"), indent=2, sort_keys=True'),
        ('"b": n', '"b": 4'),
    ),
    "a method that a new object refuses": (
        TANK,
        {"e.txt": "t = Tank()\nt.fill(30)\nt.drain(10)\nt.level"},
        ("amount > self.level", "not 0 <= amount <= self.level"),
        ("-= amount", "-= 10"),
    ),
    "cents": (
        "def cents(amount):\n    return round(amount * 100)\n",
        {"e.txt": "cents(3.42)"},
        ("round(amount * 100)", "int(amount * 100 + 0.5)"),
        ("round", "int"),
    ),
    "a sentence has words": (
        "def count(text):\n    return len(text.split())\n",
        {"e.txt": "count('The cat sat on the mat.')\ncount('Hello')"},
        ("text.split()", "[word for word in text.split() if word.strip('.')]"),
        ("split()", "split()[:4]"),
    ),
    "the name of a file": (REPORT, REPORT_FILES, ONE_WAY, ("open(target", "open('sum.txt'")),
    "a word that repeats": (
        "def counts(text):\n    return {each: text.split().count(each) for each in text.split()}\n",
        {"e.txt": "counts('to be or not')"},
        ("in text.split()", "in set(text.split())"),
        ("text.split().count(each)", "min(text.split().count(each), 2)"),
    ),
    "code for an empty list": (
        MEAN,
        {"e.txt": "mean([0.1, 0.2, 0.6]) == 0.3"},
        ("not xs", "xs == []"),
        ("not xs", "False"),
    ),
    "names": (
        'print("Hello", input("Name: "))\n',
        {"a.in": "Grace Hopper\n"},
        ('input("Name: ")', 'input("Name: ").title()'),
        ('input("Name: ")', 'input("Name: ")[:5], "Hopper"'),
    ),
    "spaces between words": (
        "def count(text):\n    return len(text.split())\n",
        {"e.txt": "count('to be or not')"},
        ("split()", "split(' ')"),
        ("split()", "split()[:4]"),
    ),
    "a board of one size": (
        "def diagonal(rows):\n    return [row[i] for i, row in enumerate(rows)]\n",
        {"e.txt": "diagonal([[5, 1, 5], [2, 2, 1], [7, 9, 3]])"},
        ("enumerate(rows)", "enumerate(rows[:3])"),
        ("row[i]", "row[-i]"),
    ),
    "a tie in a dictionary": (
        "def oldest(ages):\n    return max(ages, key=ages.get)\n",
        {"e.txt": "oldest({'Ann': 30, 'Bob': 41})"},
        ("max(ages,", "max(reversed(ages),"),
        (", key=ages.get", ""),
    ),
    "a sign between numbers": (
        'a, sign, b = input().split()\nif sign in ("+", "-"):\n    print(eval(a + sign + b))\n',
        {"a.in": "12 + 5\n"},
        ("eval(a + sign + b)", "int(a) + int(sign + b)"),
        ("a + sign + b", "a + '+' + b"),
    ),
    "an example too short to show a tie": (
        "def oldest(people):\n    return max(people, key=lambda person: person[1])\n",
        {"e.txt": "oldest([('F', 19)])"},
        ("max(people,", "max(people[::-1],"),
        ("max(", "min("),
    ),
    "a month": (DAYS, {"e.txt": "days(7)"}, ONLY_REAL_MONTHS, ("9, ", "")),
    "a typed month": (
        DAYS + 'print(days(int(input("Month: "))))\n',
        {"a.in": "7\n"},
        ONLY_REAL_MONTHS,
        ("9, ", ""),
    ),
    "a drawing, and then a wait": (
        "import turtle\nturtle.circle(50)\n",
        {},
        ("(50)", "(50)\ninput('Press Enter to close')"),
        ("50", "80"),
    ),
    "an object with keys": (
        STOCK,
        {"e.txt": "s = Stock()\ns.add('pear', 5)\nassert s.count('pear') == 5"},
        ("counts", "table"),
        ("self.counts.get(item, 0) + count", "count"),
    ),
}


def score_of(lab, source):
    return grade(lab, submission_of(lab, source), Scope(search=False)).score


@pytest.mark.parametrize("name", LABS)
def test_only_the_wrong_program_loses_points(name, tmp_path):
    solution, files, right, wrong = LABS[name]
    arguments = f"--solution lab.py --examples {shlex.join(files)}"
    lab = new_lab(tmp_path, {"lab.py": solution, **files}, arguments)
    assert right[0] in solution
    assert score_of(lab, solution.replace(*right)) == 100
    assert score_of(lab, solution.replace(*wrong)) < 100


def test_an_else_lets_in_no_other_text(tmp_path):
    files = {"lab.py": PRICE, "e.txt": "price('small')"}
    said = run_new(tmp_path, files, "--solution lab.py --examples e.txt").stdout
    assert "May size be other text" in said
    assert len(read_generated(tmp_path / "sample_io/lab").case) == 1


def test_bugs_are_planted_at_the_top_level_of_a_script_with_functions(tmp_path):
    solution = "def twice(n):\n    return 2 * n\n\nprint(twice(int(input())) > 30)\n"
    lab = new_lab(
        tmp_path, {"lab.py": solution, "a.in": "4\n"}, "--solution lab.py --examples a.in"
    )
    assert "`30` -> `31`" in [bug.change for bug in possible_bugs(lab)]


def test_a_function_of_another_file_is_called_and_its_rate_stays_a_rate(tmp_path):
    files = {
        "lab.py": "import money\n\ndef main():\n    print(money.taxed(5, 0.1))\n",
        "money.py": "def taxed(price, rate):\n    return price * (1 + rate)\n",
        "e.txt": "taxed(50, 0.2)",
    }
    lab = new_lab(tmp_path, files, "--solution lab.py money.py --examples e.txt")
    calls = [parse_call(case.call) for case in read_generated(lab.sample_io).case]
    assert {call.name for call in calls} == {"money.taxed"}
    assert max(call.args[1] for call in calls) <= 1


def test_a_number_of_another_file_is_typed(tmp_path):
    files = {
        "lab.py": "import units\nprint(units.celsius(float(input())) <= 0)\n",
        "units.py": "def celsius(f):\n    return (f - 32) * 5 / 9\n",
        "a.in": "98.6\n",
    }
    lab = new_lab(tmp_path, files, "--solution lab.py units.py --examples a.in")
    assert ["32.0"] in [case.typed for case in read_generated(lab.sample_io).case]


def test_a_number_in_a_text_stays_one_in_a_stated_domain(tmp_path):
    files = {"lab.py": "def same(a, b):\n    return a == b\n", "e.txt": "same('15', '7')"}
    lab = new_lab(tmp_path, files, "--solution lab.py --examples e.txt --requires same:True")
    assert score_of(lab, "def same(a, b):\n    return int(a) == int(b)\n") == 100
    assert score_of(lab, "def same(a, b):\n    return a[0] == b[0]\n") < 100


def test_an_argument_varies_though_it_equals_their_number_and_0_is_asked_about(tmp_path):
    solution = "import sys\nif len(sys.argv) == 2:\n    print(int(sys.argv[1]) * 7)\n"
    files = {"lab.py": solution, "e.txt": "python lab.py 2"}
    said = run_new(tmp_path, files, "--solution lab.py --examples e.txt").stdout
    assert len(read_generated(tmp_path / "sample_io/lab").case) > 5
    assert "May argument 1 be 0?" in said


def test_a_function_that_no_case_calls_is_named(tmp_path):
    solution = "def twice(n):\n    return 2 * n\n\nprint(twice(int(input())))\n"
    files = {"lab.py": solution, "a.in": "4\n"}
    said = run_new(tmp_path, files, "--solution lab.py --examples a.in").stdout
    assert "No case calls twice." in said
