"""`new --examples`: cases are written from the reference, are fair, and catch wrong programs."""

import json
import sys
import zipfile

import pytest
from drafting import new_lab, put, run_new, unzipped
from helpers import ROOT, kit_here, mostly_once, run

from autograder.authoring.audit import possible_bugs, survivors
from autograder.authoring.zips import handout_zip
from autograder.course.generated import parse_call, read_generated
from autograder.grading.grade import grade, list_tests
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of

PROGRAMS = ROOT / "tests/submissions/generated"
NAMES = sorted(path.stem for path in PROGRAMS.glob("*.in"))
SEARCH = """\
def search(x, seq):
    for i in range(len(seq)):
        if x <= seq[i]:
            return i
    return len(seq)
"""
CALLS = "search(4, [1, 5, 10])\nsearch(42, [2, 3, 7, 9])\n"
BANK = """\
class Account:
    def __init__(self, balance):
        self.money = balance
        self.moves = []

    def deposit(self, amount):
        self.money += amount
        self.moves.append(amount)

    def withdraw(self, amount):
        if amount > self.money:
            raise ValueError("not enough")
        self.money -= amount
        self.moves.append(-amount)

    def history(self):
        return list(self.moves)

    def __str__(self):
        return f"Balance: {self.money}"
"""
STEPS = "a = Account(10)\na.deposit(5)\na.withdraw(3)\na.history()\nstr(a)\n"


def lab_of(folder, solution, examples=None, more="", **files):
    files |= {"lab.py": solution}
    if examples is not None:
        files["examples.txt"] = examples
        more = f"--examples examples.txt {more}"
    return new_lab(folder, files, f"--solution lab.py {more}")


def sheet_of(lab, source, **scope):
    return grade(lab, submission_of(lab, source), Scope(**{"search": False, **scope}))


def cases_of(lab):
    return read_generated(lab.sample_io).case


def first_failure(sheet):
    return next(result for result in sheet.results if not result.passed)


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    return lab_of(tmp_path_factory.mktemp("search"), SEARCH, CALLS)


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return lab_of(tmp_path_factory.mktemp("bank"), BANK, STEPS)


def test_unattended_cases_keep_to_all_that_the_examples_share(search):
    cases = cases_of(search)
    assert 10 <= len(cases) <= 20
    for case in cases:
        x, seq = parse_call(case.call).args
        assert x > 0
        assert min(seq) > 0
        assert seq == sorted(set(seq))
    assert [case.visible for case in cases[:3]] == [True, True, False]


def test_a_program_that_is_right_on_such_inputs_gets_100(search):
    source = "def search(x, seq):\n    seq[0]\n    print('here')\n    seq.append(x)\n"
    assert sheet_of(search, source + "    return sorted(seq).index(x)\n").score == 100


def test_a_wrong_program_is_shown_its_line(search):
    sheet = sheet_of(search, SEARCH.replace("return i", "return i + 1"), search=True)
    assert sheet.score < 50
    assert [place.line for place in first_failure(sheet).places if place.proven] == [4]


def test_explain_proves_a_fix_on_the_hidden_cases_too(search, tmp_path):
    [program] = put(tmp_path, {"lab.py": SEARCH.replace("<=", "<")})
    assert all(
        each.passed for each in sheet_of(search, program.read_text()).results if each.visible
    )
    kit_here("explain", "lab", program, "--json", tmp_path / "found", cwd=search.course.root)
    fixed = json.loads((tmp_path / "found").read_text())["fixed"]["lab.py"]
    assert sheet_of(search, fixed).score == 100


def test_the_handout_has_the_rules_and_no_hidden_case(search, tmp_path):
    content = handout_zip(search, list_tests(search))
    files = unzipped(content)
    assert b"May seq be empty? No." in files["README.md"]
    everything = b"".join(files.values())
    for case in cases_of(search):
        assert (case.call.encode() in everything) == case.visible
    (tmp_path / "handout.zip").write_bytes(content)
    zipfile.ZipFile(tmp_path / "handout.zip").extractall(tmp_path)
    put(tmp_path, {"lab.py": SEARCH})
    assert run(sys.executable, "-S", tmp_path / "check.py").returncode == 0


def test_the_same_files_give_the_same_cases(search, tmp_path):
    put(tmp_path, {"lab.py": SEARCH, "examples.txt": CALLS})
    kit_here("init", tmp_path / "course", "--empty")
    command = ["new", "lab", "--solution", "../lab.py", "--examples", "../examples.txt"]
    run(sys.executable, "-m", "autograder", *command, cwd=tmp_path / "course")
    assert read_generated(tmp_path / "course/sample_io/lab").case == cases_of(search)


def test_a_stated_domain_takes_the_place_of_the_questions(tmp_path):
    lab = lab_of(tmp_path, SEARCH, CALLS, "--requires search:seq==sorted(seq)")
    lists = [parse_call(case.call).args[1] for case in cases_of(lab)]
    assert all(seq == sorted(seq) for seq in lists)
    assert [] in lists
    assert sheet_of(lab, SEARCH.replace("    for", "    seq[0]\n    for")).score < 100


def test_an_input_maker_supplies_linked_arguments(tmp_path):
    maker = "def search(chance):\n    n = chance.randint(1, 50)\n    return n, [n - 1, n, 2 * n]\n"
    lab = lab_of(tmp_path, SEARCH, CALLS, "--inputs maker.py", **{"maker.py": maker})
    for case in cases_of(lab)[2:]:
        x, seq = parse_call(case.call).args
        assert seq == [x - 1, x, 2 * x]
    assert not [name for name in unzipped(handout_zip(lab, list_tests(lab))) if "inputs" in name]


def test_crashes_and_surviving_bugs_are_listed(tmp_path):
    solution = "def mean(xs):\n    return sum(xs) / len(xs) if len(xs) < 99 else 0\n"
    files = {"lab.py": solution, "e.txt": "mean([3, 1, 3])"}
    said = run_new(tmp_path, files, "--solution lab.py --examples e.txt").stdout
    assert "mean([]) raises ZeroDivisionError" in said
    assert "line 2: `99` -> `100`" in said
    assert "May xs be empty?" not in said


def test_floats_have_a_tolerance_and_exceptions_on_purpose_are_expected(tmp_path):
    solution = "def third(x: float):\n    if x > 10:\n        raise ValueError\n    return x / 3\n"
    lab = lab_of(tmp_path, solution)
    assert sheet_of(lab, solution.replace("x / 3", "x * (1 / 3)")).score == 100
    assert sheet_of(lab, solution.replace("x / 3", "x * 0.333")).score < 100
    wrong = sheet_of(lab, solution.replace("raise ValueError", "return None"))
    assert (first_failure(wrong).mistake, first_failure(wrong).visible) == ("No exception", True)


def test_a_function_that_works_in_place_is_checked_by_its_argument(tmp_path):
    session = ">>> xs = [3, 1, 2]\n>>> rotate(xs)\n>>> xs\n[1, 2, 3]\n"
    lab = lab_of(tmp_path, "def rotate(xs):\n    xs.append(xs.pop(0))\n", session)
    assert sheet_of(lab, "def rotate(xs):\n    xs[:] = xs[1:] + xs[:1]\n    return xs").score == 100
    assert sheet_of(lab, "def rotate(xs):\n    xs = xs[1:] + xs[:1]\n").score < 50


def test_doctests_stand_in_for_examples(tmp_path):
    solution = 'def twice(word):\n    """\n    >>> twice("ab")\n    \'abab\'\n    """\n'
    lab = lab_of(tmp_path, solution + "    return word + word\n", more="--examples")
    assert cases_of(lab)[0].call == "twice('ab')"
    assert sheet_of(lab, "def twice(word):\n    return 'abab'\n").score == 20


def test_files_are_given_and_what_is_written_is_checked(tmp_path):
    solution = (
        "def add_up(source, target):\n"
        "    with open(source) as rows, open(target, 'w') as out:\n"
        "        for name, *scores in map(str.split, rows):\n"
        "            print(name, sum(map(int, scores)), file=out)\n"
    )
    data = {"scores.txt": "Ada 5 7\nBo 3\nCy 10 2 4\n", "out.txt": "Ada 12\nBo 3\nCy 16\n"}
    lab = lab_of(tmp_path, solution, "add_up('scores.txt', 'out.txt')", **data)
    fitted = (
        "def add_up(source, target):\n    open(target, 'w').write('Ada 12\\nBo 3\\nCy 16\\n')\n"
    )
    assert 20 <= sheet_of(lab, fitted).score < 50
    assert "out.txt" not in cases_of(lab)[0].files  # an earlier run left it


def test_a_programs_arguments_are_varied(tmp_path):
    solution = "import sys\nprint(int(sys.argv[1]) * int(sys.argv[2]))\n"
    lab = lab_of(tmp_path, solution, "python lab.py 2 2")
    assert sheet_of(lab, solution.replace("*", "+")).score < 50


@pytest.mark.parametrize("reading", ["sys.stdin", "sys.stdin.read().split()"])
def test_a_program_may_read_to_the_end_of_its_input(reading, tmp_path):
    files = {"lab.py": f"import sys\nprint(sum(map(int, {reading})))\n", "a.in": "3\n4\n10\n"}
    lab = new_lab(tmp_path, files, "--solution lab.py --examples a.in")
    assert len({len(case.typed) for case in cases_of(lab)}) > 2
    other = "total = 0\nwhile True:\n try: total += int(input())\n except EOFError: break\n"
    assert sheet_of(lab, other + "print(total)\n").score == 100


def test_a_program_needs_no_sample(tmp_path):
    lab = lab_of(tmp_path, 'print("Twice:", 2 * int(input("Number: ")))\n')
    assert sheet_of(lab, 'n = int(input("Number: "))\nprint("Twice:", n + n)\n').score == 100
    assert sheet_of(lab, 'n = int(input("Number: "))\nprint("Twice:", n * n)\n').score < 100


def test_a_class_may_keep_its_state_in_any_way(bank):
    assert sheet_of(bank, BANK.replace("money", "cash").replace("moves", "log")).score == 100


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("        self.moves = []\n", "    moves = []\n"),
        ("amount > self.money", "amount >= self.money"),
        ("        if amount >", "        self.moves.append(0)\n        if amount >"),
        ("raise ValueError", "raise KeyError"),
    ],
)
def test_a_faulty_class_loses_points(bank, old, new):
    sheet = sheet_of(bank, BANK.replace(old, new))
    assert (sheet.score < 100, sheet.faults) == (True, [])


def test_a_failing_step_is_shown_with_those_before_it(bank, snapshot):
    sheet = sheet_of(bank, BANK.replace("append(-amount)", "append(amount)"))
    assert first_failure(sheet).message == snapshot


def test_other_random_calls_are_named_and_no_line_is_blamed(tmp_path):
    solution = 'import random\ninput("Roll? ")\nprint(random.randint(1, 60))\n'
    lab = lab_of(tmp_path, solution)
    assert sheet_of(lab, solution.replace("randint(1, 60)", "randrange(60) + 1")).score == 100
    other = solution.replace("random.randint(1, 60)", "int(random.random() * 60) + 1")
    failure = first_failure(sheet_of(lab, other, search=True))
    assert failure.mistake == "Other random numbers"
    assert not any(place.proven for place in failure.places)


def test_cases_sit_beside_written_tests(tmp_path):
    test = "def test_one(student):\n    student.call('search', 1, [2]).expect_returned(0)\n"
    lab = lab_of(tmp_path, SEARCH, CALLS, "--tests test_one.py", **{"test_one.py": test})
    sheet = sheet_of(lab, SEARCH)
    assert (sheet.score, sheet.results[0].score) == (2, 1)


@pytest.mark.parametrize(
    ("files", "more", "words"),
    [
        ({"e.txt": "serch(1, [2])"}, "", "calls nothing of the solution's: search"),
        ({"e.txt": "search(1, [2"}, "", "e.txt, line 1"),
        ({"e.txt": "search(1, None)"}, "", "raises TypeError"),
        ({"e.txt": "search(1, [2]) == 1"}, "", "the solution returns 0"),
        ({"e.txt": "assert search(1, [2])"}, "", "the solution returns 0"),
        ({"e.txt": ">>> search(1, [2])\n1\n"}, "", "`search(1, [2]) == 1` is not so"),
        ({"e.txt": ""}, "", "names no example"),
        ({"e.txt": CALLS}, "--requires search", "a function and a condition"),
        ({"e.txt": CALLS}, "--requires search:y>0", "The parameters are x, seq"),
        ({"e.txt": CALLS}, "--requires search:False", "No input"),
        ({"e.txt": CALLS}, "--requires find:True", "which no example calls"),
        ({"e.txt": "", "a.in": "", "a.out": "7"}, "a.in", "not what the solution prints"),
    ],
)
def test_bad_input_is_named_and_nothing_is_made(files, more, words, tmp_path):
    done = run_new(
        tmp_path, {"lab.py": SEARCH, **files}, f"--solution lab.py --examples e.txt {more}"
    )
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "sample_io/lab").exists()


@pytest.mark.parametrize("name", mostly_once(NAMES, quick=["tip"]))
def test_one_sample_catches_planted_bugs_and_passes_a_rewritten_program(name, tmp_path):
    files = {path.name: path.read_text() for path in PROGRAMS.glob(f"{name}.*")}
    lab = new_lab(tmp_path, files, f"--solution {name}.py --examples {name}.in")
    assert sheet_of(lab, (PROGRAMS / f"{name}_rewritten.py").read_text()).score == 100
    # Those that change nothing, such as < for <= in looking for the largest.
    equivalent = {"guess": 1, "spread": 4}.get(name, 0)
    bugs = possible_bugs(lab)
    assert len(survivors(lab, bugs)) == equivalent
