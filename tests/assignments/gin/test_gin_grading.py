"""Questions 1 to 4: right answers in any style get their points, and wrong ones are named."""

import random

import gin
import pytest
from helpers import DATA, assignment, edited, failures, grade_source, mostly_once, once, reference

from autograder.grading.grade import list_tests

REFERENCE = reference("gin")
MATCHES = {p.stem: p.read_text(encoding="utf-8") for p in (DATA / "gin" / "matches").glob("*.py")}
PLAIN = MATCHES["plain"]
PAIR = '("Deck", "Card", "A deck has cards, and hands them out from the top.")'
RETURN_GAME = "return Game(Scorecard(north, south), Deck(), Ruleset(), north, south)"


def graded(source, *only):
    sheet = grade_source("gin", source, only=only)
    assert sheet.results
    assert not sheet.faults
    return sheet


def test_the_points_are_as_the_handout_says():
    tests = list_tests(assignment("gin"))
    points = [sum(t.max_score for t in tests if t.number[0] == question) for question in "12345"]
    assert sum(points) == 100
    row = "| Points | " + " | ".join(f"{each:g}" for each in points) + " |"
    assert row in assignment("gin").template_file("README.md")


def test_the_template_gets_nothing_and_is_told_why():
    sheet = grade_source("gin", assignment("gin").template_file("my_gin.py"))
    assert (sheet.score, sheet.leaderboard, sheet.faults) == (0, [], [])
    assert {r.mistake for r in sheet.results if r.visible} == {"Answer blank", "Not written yet"}


def test_visible_results_do_not_tell_whether_written_answers_are_right():
    wrong = edited(REFERENCE, 'CHOICE = "composition"', 'CHOICE = "inheritance"')
    wrong = edited(wrong, '("Player", "Strategy",', '("Strategy", "Player",')
    wrong = edited(wrong, '("Deck", "Card",', '("Ruleset", "Deck",')
    sheet, right = graded(wrong, "1", "2"), graded(REFERENCE, "1", "2")
    assert [r for r in sheet.results if r.visible] == [r for r in right.results if r.visible]
    assert [r.score for r in sheet.results if not r.visible] == [0, 3]
    assert right.score == 25
    assert "not the other way round" in failures(sheet)
    assert "no parent class" in sheet.answers["Question 1"]
    assert "A game has a scorecard" in sheet.answers["Question 2"]


def test_the_true_pairs_are_what_real_objects_hold(new_game):
    game = new_game()
    game.play()
    view = game._view(game.player1, 1)
    things = [game, game.scorecard, game.scorecard.wins[0], game.deck, game.ruleset, game.player1]
    things += [view, view.hand[0], game.player1.strategy, gin.best_arrangement(view.hand)]
    things += [
        gin.IllegalChoice(game.player1, "draw", 1, "", view),
        gin.Result("knocker", 1, "gin"),
    ]
    held = set()
    for thing in things:
        values = (
            list(thing)
            if isinstance(thing, tuple)
            else list(getattr(thing, "__dict__", {}).values())
        )
        for value in values:  # grows
            if type(value) in (list, tuple):
                values += value
            elif type(value).__module__ == "gin":
                held.add((type(thing).__name__, type(value).__name__))
    assert held == assignment("gin").module("hidden_pairs").HAS_A


def test_written_answers_are_read_leniently():
    source = edited(REFERENCE, 'CHOICE = "composition"', 'CHOICE = " Composition."')
    source = edited(source, '("Player", "Strategy",', "(Player, gin.Strategy,")
    source = edited(source, PAIR, '["gin.scorecard ", "Wins", "Hält sie."], ("", "", "")')
    assert graded(source, "1", "2").score == 25


@pytest.mark.parametrize(
    ("old", "new", "question", "told"),
    [
        ('CHOICE = "composition"', 'CHOICE = "composition, inheritance"', "1", "must be just"),
        once("QUESTION_1_REASON = (", "QUESTION_1_REASON = ' '\n(", "1", "REASON is blank"),
        once("QUESTION_1_REASON = (", "REASON = (", "1", "no variable called QUESTION_1_REASON"),
        once(PAIR, '("deck", "game", "Has one.")', "2", "the example"),
        (PAIR, '("Player", "Strategy", "Again.")', "2", "repeats Player and Strategy"),
        once(PAIR, '("Player", "Hand", "Has one.")', "2", "'Hand', which is no class"),
        once(PAIR, '("Deck", "Card")', "2", "needs three texts"),
        once(PAIR, '("Deck", "Card", "...")', "2", "sentence of pair 3 is blank"),
        (RETURN_GAME, RETURN_GAME + ".play()", "3", "returned a Win"),
        once(RETURN_GAME, "(" + RETURN_GAME[7:] + ")", "3", "returned None"),
        once(
            RETURN_GAME,
            f"g = {RETURN_GAME[7:]}; g.play(); return g",
            "3",
            "without calling .play()",
        ),
        once("Deck(), Ruleset(), north", "Deck, Ruleset(), north", "3", "not the class Deck"),
        ("def build_game", "@__import__('functools').cache\ndef build_game", "3", "its own"),
        once(
            RETURN_GAME,
            "return Game(Scorecard(north, south), D, Ruleset(), north, south)\nD = Deck()",
            "3",
            "the very same deck",
        ),
        once("def build_game", "def buildgame", "3", "spelt exactly build_game"),
    ],
)
def test_a_wrong_answer_is_explained(old, new, question, told):
    sheet = graded(edited(REFERENCE, old, new), question)
    assert told in "\n".join(r.message for r in sheet.results if r.visible)
    assert sheet.score < sheet.max_score


def test_build_game_may_use_a_strategy_that_is_not_written_yet():
    source = edited(REFERENCE, '"North", Strategy()', '"North", MyStrategy()')
    assert graded(edited(source, "top = view.top_discard", "raise NotImplementedError"), "3").passed


@pytest.mark.parametrize("style", mostly_once(sorted(MATCHES), ["own_count"]))
def test_a_match_may_be_written_in_any_style(style):
    sheet = graded(MATCHES[style], "4")
    assert sheet.score == 30, failures(sheet)


@pytest.mark.parametrize(
    ("old", "new", "test", "mistake"),
    [
        ("(player1) < 100", "(player1) <= 100", "4.3", "Needs over 100"),
        once("(player2) < 100", "(player2) <= 100", "4.3", "Needs over 100"),
        once("(player2) < 100", "(player2) < 99", "4.3", "Set ended too early"),
        ("< 100 and card", "+ card", "4.3", "Set ended too early"),
        once(
            "while card.total(player1)",
            "game.play()\n        card.reset()\n        while card.total(player1)",
            "4.1",
            "Set ended too early",
        ),
        once("card.reset()", "game.play()", "4.1", "Scorecard not reset"),
        ("card.reset()", "card.reset", "4.4", "Scorecard not reset"),
        once("card.reset()", "card.wins = card.wins[:1]", "4.4", "Scorecard not reset"),
        once("game.play()", "card.reset(); game.play()", "4.1", "Set ended too early"),
        ("one = two = 0", "one = two = 0; set_points = 3", "4.5", "set_points ignored"),
        once("< set_points and two", "+ two", "4.1", "Match of the wrong length"),
        once("set_points and two", "set_points or two", "4.1", "Match of the wrong length"),
        ("game.play()", "game.play().points", "4.6", "Crash with AttributeError"),
        once("print(card)", "pass", "4.7", "Scorecard not printed"),
        once("print(card)", "card.reset(); print(card)", "4.7", "Printed after the reset"),
        (
            'print(f"{player1.name} {one}',
            '(f"{player1.name} {one}',
            "4.8",
            "Final score not printed",
        ),
        once(
            "{player1.name} {one} - {two} {player2.name}",
            "{player1.name}: {two}, {player2.name}: {one}",
            "4.8",
            "Final score swapped",
        ),
        once("{one} - {two}", "{two} - {one}", "4.8", "Final score swapped"),
        (
            "print(card)",
            "print(player1.name, card.total(player2), player2.name, card.total(player1))",
            "4.7",
            "Scorecard swapped",
        ),
        once("{one} - {two}", "v", "4.8", "Final score not printed"),
        once("one = two = 0", "one, two = 3, 2", "4.1", "No hand played"),
        ("name: one, player2.name: two", "name: 3, player2.name: 2", "4.2", "Wrong set points"),
        once("{player1.name: one, player2.name: two}", "one, two", "4.2", "Result in another form"),
        once("    return {", "    {", "4.2", "Returns None"),
        ("set_points=3", "set_points", "4.1", "Other parameters"),
        once(
            "    card = S",
            "    player2.strategy = player1.strategy\n    card = S",
            "4.1",
            "Other players",
        ),
    ],
)
def test_a_wrong_match_is_named(old, new, test, mistake, failure_of):
    assert failure_of(edited(PLAIN, old, new), "test_match", test).mistake == mistake


@pytest.mark.parametrize(
    ("wording", "is_plain"),
    [
        ("Final: North {0} South {1}", True),
        ("Set 3 goes to North\nNORTH: {0}\nSOUTH: {1}\nNorth wins!", True),
        ("South {1}, North {0}. The winner is North", True),
        ("{{'North': {0}, 'South': {1}}}", True),
        ("North {0} - {1} South", True),
        ("{0} sets for North, {1} sets for South", True),
        ("Sets: North 3 South 2\nGame over\nNorth won {0} sets and South won {1}", True),
        ("Winner: North! {1} South, {0} North", True),
        ("North {0} South {1} North wins", False),
        ("North beats South by {0} to {1}", False),
        ("South goes down {0}-{1} to North", False),
        ("South lost {0} sets, and North lost {1}", False),
        ("North South\n{0} {1}", False),
    ],
)
def test_a_score_is_called_swapped_only_when_that_is_plain(wording, is_plain):
    swapped_line, score = assignment("gin").module("scores").swapped_line, {"North": 3, "South": 2}
    assert not swapped_line(wording.format(3, 2), score)
    assert bool(swapped_line(wording.format(2, 3), score)) == is_plain


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def play_set(game: Game) -> str:", "def play_set(game)"),
        ("import random", "import random\n1 / 0\nx = ("),
        ('CHOICE = "composition"', 'CHOICE = "composition'),
        ("A game has a scorecard, on", 'A game has a scorecard, "on" '),
        ("\nQUESTION_1_REASON = (", "\nQUESTION_1_RESON = ("),
        ("\nQUESTION_1_REASON = (", "\nQUESTION_1_REASON = ''\nq1_reason = ("),
        ("\nQUESTION_1_CHOICE", "\nQUESTION 1 CHOICE"),
        ("\nQUESTION_2_PAIRS", "\n  question_2_pair"),
    ],
)
def test_staff_get_the_written_answers_of_a_damaged_file(old, new):
    answers = assignment("gin").module("for_staff").answers(edited(REFERENCE, old, new))
    assert list(answers) == [*(f"Question {number}" for number in "1245"), "Extra credit"]
    assert "composition" in answers["Question 1"]
    assert "Player has no parent class" in answers["Question 1"]
    assert "A game has a scorecard" in answers["Question 2"]
    assert answers["Question 5"].startswith("It takes a discard that melds.")


def test_the_answers_reach_the_sheet_of_a_file_that_cannot_run():
    assert "no parent class" in graded(REFERENCE + "x = (", "1.1").answers["Question 1"]


@pytest.mark.parametrize(
    ("old", "new", "test", "code"),
    [
        ("{one} - {two}", "{two} - {one}", "4.8", "print(f"),
        once("name: one, player2.name: two", "name: two, player2.name: one", "4.2", "return {"),
        ("(player2) < 100", "(player2) <= 100", "4.3", "while card.total"),
        once("set_points and two", "set_points or two", "4.1", "while one <"),
    ],
)
def test_a_wrong_match_names_its_line(old, new, test, code):
    [result] = graded(edited(PLAIN, old, new), test).results
    assert any(place.code.startswith(code) for place in result.places), result.message


def test_one_slip_in_a_match_costs_one_test():
    sheet = graded(PLAIN.replace("< 100", "<= 100"), "4")
    assert [result.number for result in sheet.results if not result.passed] == ["4.3"]


def test_every_script_follows_the_rules():
    tests, hidden = (
        assignment("gin").module(name) for name in ("test_match", "test_hidden_matches")
    )
    totals = assignment("gin").module("scripts").totals
    scripts = [each for each in vars(tests).values() if isinstance(each, tests.Script)]
    scripts += tests.LENGTHS + [hidden.random_script(random.Random(seed)) for seed in range(50)]
    for script in scripts:
        assert all(max(totals(hands[:-1])) < 100 <= max(totals(hands)) for hands in script.sets)
        assert max(script.set_score(-1)) < (script.set_points or 3) == max(script.set_score())
