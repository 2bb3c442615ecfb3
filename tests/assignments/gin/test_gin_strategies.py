"""Question 5, and the referee that it shares with tournaments."""

import random

import gin
import pytest
from helpers import DATA, assignment, failures, grade_source, mostly_once, once, reference

from autograder.student.match.games import play_game
from autograder.student.match.seats import StudentSeat
from autograder.student.session import Session
from autograder.submission.submission import submission_of

SUGGESTIONS = sorted((DATA / "gin" / "suggestions").glob("*.py"))
START = """
import random
import gin
QUESTION_5_CHANGES = "Something."
def deadwood(view):
    return [card for card in gin.best_arrangement(view.hand).deadwood if view.may_discard(card)]
class MyStrategy(gin.Strategy):
"""


@pytest.fixture(autouse=True)
def few_secret_deals(monkeypatch):
    monkeypatch.setattr(assignment("gin").module("test_secret_deals"), "DEALS", 10)


@pytest.fixture
def few_practice_hands(monkeypatch):
    monkeypatch.setattr(assignment("gin").module("test_my_strategy"), "HANDS", 10)
    monkeypatch.setattr(assignment("gin").module("test_my_strategy"), "WILD_HANDS", 3)


def strategy(*lines):
    return START + "".join(f"    {line}\n" for line in lines)


def test_the_reference_gets_100_and_a_place_on_the_leaderboard(few_practice_hands):
    sheet = grade_source("gin", reference("gin"))
    assert sheet.score == 100, failures(sheet)
    [standing] = sheet.leaderboard
    assert (standing.name, standing.order) == ("Points a hand", "desc")
    assert f"{standing.value:+.1f} points a hand" in sheet.answers["Extra credit"]


@pytest.mark.once
@pytest.mark.parametrize("path", SUGGESTIONS, ids=lambda path: path.stem)
def test_a_suggestion_gets_all_of_question_5(path):
    source = path.read_text(encoding="utf-8") + 'QUESTION_5_CHANGES = "As suggested."\n'
    sheet = grade_source("gin", source, only=("5",))
    assert (sheet.score, sheet.passed) == (30, True), failures(sheet)


COPIES = {
    "inherits everything": ["pass"],
    "misspelt method": ["def should_end(self, view): return False"],
    "copied and respelt": [
        "def draw(self, v): return 'DECK'",
        "def discard(self, v): return super().discard(v)",
        "def should_end_game(self, v): return int(gin.min_deadwood(v.hand) <= 10)",
    ],
    "other ties": [
        "def discard(self, view):",
        "    cards = deadwood(view) or [super().discard(view)]",
        "    return max(cards, key=lambda card: (card.value, random.random()))",
    ],
}


@pytest.mark.parametrize("name", mostly_once(COPIES, ["inherits everything", "other ties"]))
def test_a_copy_of_the_default_is_not_different(name, few_practice_hands, failure_of):
    failure = failure_of(strategy(*COPIES[name]), "test_my_strategy", "5.4")
    assert failure.mistake == "Same as the default"


@pytest.mark.parametrize(
    ("method", "told"),
    [
        ("def draw(self, view): return 'discard'", "The discard pile is empty"),
        once("def discard(self, view): return str(view.hand[0])", "not its position or its name"),
        once("def discard(self, view): return gin.Card(2, 'clubs')", "not in the hand"),
        once("def should_end_game(self, view): pass", "Is a return statement missing?"),
        ("def discard(self, view): return view.hand.pop()", "line 8, in discard"),
    ],
)
def test_an_illegal_choice_is_explained_with_the_position(method, told):
    [result] = grade_source("gin", strategy(method), only=("5.2",)).results
    assert result.score == 0
    assert told in result.message
    assert "Hand: " in result.message
    assert assignment("gin").module("replays").knows(result.case)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("class MyStrategy: pass", "must inherit"),
        ("class Mine: pass", "no class called MyStrategy"),
        (strategy("def __init__(self, limit): pass"), "can't require more than self"),
        (strategy("def draw(view): return 'deck'"), "def draw(self, view):"),
    ],
)
def test_a_wrongly_defined_class_is_explained(source, told, failure_of):
    assert told in failure_of(source, "test_my_strategy", "5.2").message


def test_a_crash_when_all_eleven_cards_meld_is_found(few_practice_hands, failure_of):
    source = strategy("def discard(self, view): return max(deadwood(view), key=lambda c: c.rank)")
    assert "all eleven cards meld" in failure_of(source, "test_my_strategy", "5.3").message


def test_no_process_sees_both_sides_of_a_secret_deal(monkeypatch):
    # Ten deals are twenty hands, and this one crashes on the eleventh that its process sees.
    source = strategy(
        "hands = []",
        "def __init__(self):",
        "    self.hands.append(self)",
        "    assert len(self.hands) <= 10",
    )
    secret = assignment("gin").module("test_secret_deals")
    monkeypatch.setattr(secret, "expect_legal_practice", lambda student: None)
    sheet = grade_source("gin", source, only=("5.5", "5.6"))
    assert sheet.passed, failures(sheet)
    assert sheet.leaderboard[0].value == 0  # the default against itself, on paired deals


def test_the_referee_plays_a_student_as_the_engine_would(new_game):
    game, seats = (assignment("gin").module(name) for name in ("game", "seats"))
    mine = {}
    exec(reference("gin"), mine)
    with Session(assignment("gin"), submission_of(assignment("gin"), reference("gin"))) as session:
        assert session.load()
        student, house = StudentSeat("One", session), seats.Default("Two")
        for seed in range(8):
            steps = []
            student.begin(seed)
            ending = game.play([student, house], random.Random(seed), steps.append)
            direct = new_game(mine["MyStrategy"](), seed=seed)
            win = direct.play()
            assert (ending.winner.name, ending.points) == (win.winner.name, win.points)
            assert steps[-1].text.endswith(f"scores {win.points}.")
            assert set(gin.parse_cards(" ".join(steps[-1].rows["One"]))) == {*direct.player1.hand}


def test_a_hand_that_nobody_ends_is_a_draw():
    game, seats = (assignment("gin").module(name) for name in ("game", "seats"))

    class Patient(seats.Default):
        def ask(self, function, *args):
            return function != "should_end_game" and super().ask(function, *args)

    steps = []
    ending = play_game(game, [Patient("One"), Patient("Two")], "deals", 1, steps.append)
    assert (ending.winner, ending.forfeit) == (None, None)
    assert steps[-1].text == "After 10 void deals, nobody scores."
