"""Reasonable designs get full marks, and a design with one flaw is told its line."""

import pytest
from helpers import ROOT, assignment, edited, failures, grade_source, reference

from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.results.views.words import causes_of
from autograder.submission.submission import submission_of

NAME = "solitaire-design"
DESIGN = reference(NAME)
LOOP = DESIGN[DESIGN.index("    while not") : DESIGN.index("    show_result(rack, turns)")]
TURN = 'def turn(rack, deck, discard):\n    """One turn."""\n' + LOOP + "    return\n\n\ndef main"
IN_ORDER = '    """Return whether the rack runs from lowest to highest."""\n'
# name: (the reference's text, what replaces it, the one test that fails, the line it names)
FLAWED = {
    "no loop": (LOOP, LOOP.replace("while", "if").replace("break", "return"), "main", "def main"),
    "unfinished": ("turns += 1", "...", "main", "..."),
    "not written": ("turns += 1", "raise NotImplementedError()", "main", "raise Not"),
    "to do": ("break", "pass  # TODO", "main", "pass  # TODO"),
    "unset": ("turns += 1", "turns += step", "main", "turns += step"),
    "unreached": (
        "def main",
        "def spare(rack):\n    # Not needed.\n    return\ndef main",
        "reached",
        "def spare",
    ),
    "no parameter": (
        "    return False",
        "    return len(deck) == 0 if rack == [] else False",
        "parameters",
        "len(deck)",
    ),
    "no comment": (IN_ORDER, "", "comments", "def in_order"),
    "empty comment": (IN_ORDER, "    # ---\n", "comments", "def in_order"),
    "the last one's comment": (
        "\n\ndef in_order(rack: list[int]) -> bool:\n" + IN_ORDER,
        "    # Dealt.\n\ndef in_order(rack):\n",
        "comments",
        "def in_order",
    ),
    "no return": ('it took."""\n    return', 'it took."""\n    pass', "returns", "def show_result"),
    "no value": ("    return lowest", "    return", "used_results", "choice = ask"),
    "too few arguments": (
        "take_face_up(rack, discard)",
        "take_face_up(rack)",
        "calls",
        "take_face_up(rack)",
    ),
    "too many arguments": (
        "take_face_up(rack, discard)",
        "take_face_up(rack, discard, 1)",
        "calls",
        "discard, 1)",
    ),
    "wrong keyword": (
        "take_face_up(rack, discard)",
        "take_face_up(rack, pile=discard)",
        "calls",
        "pile=",
    ),
    "no def": ("turns += 1", "turns = count(turns)", "calls", "count(turns)"),
    "no brackets": ("take_face_up(rack, discard)", "take_face_up  # oops", "reached", "# oops"),
    "thrown away": ("turns += 1", "in_order(rack)  # oops", "results_kept", "# oops"),
    "crash": ("[7, 31, 12]", "0", "runs", "deck.pop()"),
    "main not called": ("    main()", "    pass", "runs", "def main"),
}


def graded(*sources):
    submissions = [submission_of(assignment(NAME), source) for source in sources]
    return grade_each(assignment(NAME), submissions, Scope(search=False))


def failed(sheet):
    assert not sheet.faults
    return [result.name.partition("::test_")[2] for result in sheet.results if not result.passed]


def test_reasonable_designs_get_full_marks():
    paths = sorted((ROOT / "tests/submissions/solitaire_design").glob("*.py"))
    sources = [DESIGN, *(path.read_text("utf-8") for path in paths)]
    sources.append(edited(DESIGN, "return lowest", "return highest"))  # loops for ever, silently
    sources.append(edited(DESIGN, "return False", "return " + "+".join(["0"] * 400)))
    assert [failures(sheet).strip() for sheet in graded(*sources)] == [""] * 5


@pytest.mark.once
def test_beginners_get_the_score_and_the_words_on_their_first_line(unexpected):
    paths = sorted((ROOT / "tests/submissions/solitaire_design/beginners").glob("*.py"))
    assert unexpected(NAME, paths) == {}


def test_each_flaw_fails_its_own_check_and_names_its_line():
    sources = [edited(DESIGN, old, new) for old, new, _, _ in FLAWED.values()]
    for name, source, sheet in zip(FLAWED, sources, graded(*sources), strict=True):
        *_, test, code = FLAWED[name]
        line = source[: source.index(code)].count("\n") + 1
        assert failed(sheet) == [test], name
        assert f"line {line}" in failures(sheet).lower(), name
        assert [place.line for result in sheet.results for place in result.places][0] == line, name


@pytest.mark.parametrize(
    "body", ["turn(rack, deck, discard)", "if turn(rack, deck, discard) or in_order(rack): break"]
)
def test_a_loop_that_only_calls_one_or_two_functions(body):
    source = edited(DESIGN, LOOP, f"    while deck:\n        {body}\n")
    turn = TURN.replace("turns += 1", "return" + " True" * ("if" in body))
    sheet = grade_source(NAME, edited(source, "def main", turn))
    assert failed(sheet) == ["main"]
    assert "3 or more steps" in failures(sheet)


def test_too_few_functions():
    source = "def a(x):\n    'Deals.'\n    return\n"
    source += "def main():\n    while input():\n        a(1); a(2); a(3)\nmain()"
    sheet = grade_source(NAME, source)
    assert [cause.mistake for cause in causes_of(sheet.results)] == ["Too few functions"]
    assert sheet.score < 60


EMPTY_DESIGN = """\
def f(x):
    return
def g(x):
    return
def h(x):
    return
def main():
    x = 1
    while True:
        f(x)
        g(x)
        h(2)
main()
"""


def test_functions_that_say_nothing_of_their_jobs_earn_nothing():
    sheet = grade_source(NAME, EMPTY_DESIGN)
    assert sheet.score == 25  # for a file that runs, and a loop that starts
    assert [(cause.mistake, cause.places[0].line) for cause in causes_of(sheet.results)] == [
        ("main is incomplete", 9),
        ("Too few functions", 7),
        ("Comment missing", 1),
    ]


def test_the_checks_of_results_need_a_stub_that_can_hand_something_back():
    described = EMPTY_DESIGN
    for name, job in zip("fgh", ["Show the rack.", "Take a card.", "Reshuffle."], strict=True):
        described = edited(described, f"def {name}(x):", f"def {name}(x):  # {job}")
    in_place = edited(described, "x = 1", "x = []")
    returned = edited(
        edited(described, "  h(2)", "  x = h(2)"), "return\ndef main", "return 1\ndef main"
    )
    sheets = graded(described, in_place, returned)
    assert [failed(sheet) for sheet in sheets] == [
        ["main", "used_results", "results_kept"],
        ["main"],
        ["main"],
    ]


def test_the_skeleton_and_the_worked_example_get_nothing():
    files = map(assignment(NAME).template_file, ["design-racko.py", "design-guess.py", "guess.py"])
    assert [sheet.score for sheet in graded(*files)] == [0, 0, 0]


def test_the_skeletons_comments_do_not_count():
    skeleton = assignment(NAME).template_file("design-racko.py")
    source = edited(skeleton, "def main", "def deal(deck):\n    return\ndef main")
    assert "comments" in failed(grade_source(NAME, source))


def test_the_worked_example_would_pass_as_a_design():
    example = assignment(NAME).template_file("design-guess.py")
    assert grade_source(NAME, example.replace("pick_secret", "deal")).score == 100


def test_staff_see_the_call_tree():
    path = ROOT / "tests/submissions/solitaire_design/comments_above.py"
    [tree] = grade_source(NAME, path.read_text("utf-8")).answers.values()
    assert "      show(rack, top)  [line 20]\n        # prints the table\n          row(" in tree
    assert "# Makes the cards and shuffles them." in tree
