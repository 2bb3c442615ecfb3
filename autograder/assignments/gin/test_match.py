"""Question 4. Each script is also played with the players' luck swapped."""

from gradescope_utils.autograder_utils.decorators import number, weight

from .for_staff import PRINTOUT
from .scripts import Match, Script

CLOSE = Script("A61 B34 A47 | B72 A18 B55 | B26 A83 B41 A29 | A12 B64 B49 | A117")
ONE_SIDED = Script("A58 A66 | B21 A109 | A37 B16 A75")
# Each of the middle sets would end at another hand if the limit were one more, or one less.
EXACT = Script("A104 | A60 B35 A40 | B99 A99 B14 | B100 | A99 A1")
# The loser's points, or the winner's beyond 100, would end the next set early.
LEFTOVERS = Script("B95 A90 A85 | B20 A45 B30 A70 | A88 B120 | A25 B85 A80")
VOID = Script("- A70 - B22 A51 | - - B113 | A106 | B44 - A102")
LENGTHS = [
    Script("B40 A62 A53", set_points=1),
    Script("A110 | B57 B68 | B19 A103", set_points=2),
    Script("A110 | B105 | A101 | A115 | B120 | B107 | B111 | A108 | A102", set_points=5),
]


def matches(student, *scripts):
    """Yield the match for each script and for its mirror. The tests share them."""
    for script in scripts:
        yield student.once(Match, script)
        yield student.once(Match, script.mirrored())


def whole_matches(student):
    """Yield the matches that ran their course. The first two scripts must."""
    for match in matches(student, CLOSE, ONE_SIDED):
        match.expect_right_hands()
        yield match
    # A fault that only these bring out costs only their own tests' points.
    others = matches(student, EXACT, LEFTOVERS, *LENGTHS[:1])
    yield from (match for match in others if match.ran_its_course)


def expect_right_hands(student, *scripts):
    for match in matches(student, *scripts):
        match.expect_right_hands()


@number("4.1")
@weight(6)
def test_plays_to_three(student):
    """Question 4: play_match plays until a player has three set points"""
    expect_right_hands(student, CLOSE, ONE_SIDED)


@number("4.2")
@weight(5)
def test_result(student):
    """Question 4: it returns each name's set points"""
    for match in whole_matches(student):
        match.expect_result()


@number("4.3")
@weight(4)
def test_exactly_100(student):
    """Question 4: exactly 100 points wins a set, and 99 doesn't"""
    expect_right_hands(student, EXACT)


@number("4.4")
@weight(3)
def test_fresh_start(student):
    """Question 4: every set starts from zero"""
    expect_right_hands(student, LEFTOVERS)


@number("4.5")
@weight(4)
def test_set_points(student):
    """Question 4: set_points decides how long the match is"""
    expect_right_hands(student, *LENGTHS)


@number("4.6")
@weight(1)
def test_void_hands(student):
    """Question 4: it carries on when nobody scores and Game.play() returns None"""
    expect_right_hands(student, VOID)


@number("4.7")
@weight(3)
def test_prints_scorecards(student):
    """Question 4: it prints the scorecard after each set"""
    about = f"As printed for a match that ends {CLOSE.said(CLOSE.set_score())}:"
    printout = "".join(student.once(Match, CLOSE).printed).strip() or "(nothing)"
    student.show_staff(PRINTOUT, f"{about}\n{printout}")
    for match in whole_matches(student):
        match.expect_scorecards()


@number("4.8")
@weight(2)
def test_prints_final_score(student):
    """Question 4: it prints the final score"""
    for match in whole_matches(student):
        match.expect_final_score()
