"""Playing a hand: the deal, the view, illegal choices, void hands and the scorecard."""

import json
import random
import sys
from collections import Counter
from typing import get_type_hints

import gin
import pytest
from gin import Card, Deck, Game, IllegalChoice, Player, Ruleset, Scorecard, Strategy, View, Win

KNOCKS = "2H 3H 4H 5S 6S 7S 9C 9D 9H AC"
JUNK = "KS QD JC 10H 8D 7D 6C 4D 3C 2S"  # 70 deadwood, and nothing to lay off on KNOCKS


class Scripted(Strategy):
    """Makes the choices that it is given, plays the default otherwise, and keeps its views."""

    def __init__(self, **choices):
        self.choices, self.views = choices, []

    def choose(self, method, view):
        self.views.append((method, view))
        choice = self.choices.get(method, getattr(super(), method))
        return choice(view) if callable(choice) else choice

    def draw(self, view):
        return self.choose("draw", view)

    def discard(self, view):
        return self.choose("discard", view)

    def should_end_game(self, view):
        return self.choose("should_end_game", view)


def take_if_any(view):
    return "discard" if view.top_discard else "deck"


def stacked(first, second=None, hand=KNOCKS, draw="KD"):
    """A game in which One starts, holding `hand` against JUNK, with `draw` on top of the deck."""
    pairs = zip(gin.parse_cards(hand), gin.parse_cards(JUNK), strict=True)
    top = [card for pair in pairs for card in pair] + gin.parse_cards(draw)

    class Stacked(Deck):
        def shuffle(self):
            self.cards = [*gin.without(gin.ALL_CARDS, top), *reversed(top)]

    class OneStarts(Ruleset):
        def first_player(self, player1, player2):
            return player1

    one, two = Player("One", first), Player("Two", second or Strategy())
    return Game(Scorecard(one, two), Stacked(), OneStarts(), one, two)


def test_a_first_move_knock_is_scored_once():
    game = stacked(Strategy())
    assert game.play() == Win(game.player1, 69)
    assert game.scorecard.wins == [Win(game.player1, 69)]


def test_when_all_eleven_cards_meld_the_default_keeps_gin():
    game = stacked(Strategy(), hand="2H 3H 4H 5H 5S 6S 7S 9C 9D 9H", draw="6H")
    assert game.play() == Win(game.player1, 25 + 70)


def test_the_default_discards_its_highest_deadwood_that_may_go():
    hand = tuple(gin.parse_cards("KH KS KC QD 9S 2H 3H 4H AC 5D 7C"))
    assert str(Strategy().discard(View(hand))) == "QD"
    assert str(Strategy().discard(View(hand, just_taken=hand[3], took_discard=True))) == "9S"


def test_an_empty_discard_pile_can_be_looked_at():
    spy = Scripted(draw=take_if_any)
    stacked(spy).play()
    assert spy.views[0][1].top_discard is None


def test_a_strategy_is_not_taken_at_its_word(new_game):
    eager = Scripted(should_end_game=True)
    game = new_game(eager, eager)
    for _ in range(30):
        win = game.play()
        method, view = eager.views[-1]
        one, two = game.player1, game.player2
        knocker, defender = (one, two) if tuple(one.hand) == view.hand else (two, one)
        result = gin.score_hand(knocker.hand, defender.hand)
        assert method == "should_end_game"
        assert win == Win(knocker if result.winner == "knocker" else defender, result.points)
    asked = [view for method, view in eager.views if method == "should_end_game"]
    assert max(gin.min_deadwood(view.hand) for view in asked) == 10


def test_every_play_shuffles_and_deals_afresh(new_game):
    spy = Scripted()
    game, openings = new_game(spy, spy), set()
    for _ in range(20):
        spy.views.clear()
        game.play()
        game.scorecard.reset()
        view = spy.views[0][1]
        assert (len(view.hand), view.discard_pile, view.cards_in_deck) == (10, (), 32)
        openings.add(view.hand)
    assert len(openings) == 20


@pytest.mark.parametrize("packs", [1, 2])
def test_random_legal_play_loses_no_card(new_game, double_deck, packs):
    rng = random.Random(packs)

    def discard(view):
        table = game.player1.hand + game.player2.hand + game.discard_pile + game.deck.cards
        assert Counter(table) == Counter(gin.ALL_CARDS * packs)
        other = game.player2 if len(game.player1.hand) == 11 else game.player1
        assert gin.holds(other.hand, view.opponent_took)
        if rng.random() < 0.8:
            return Strategy().discard(view)
        return rng.choice([card for card in view.hand if view.may_discard(card)])

    wild = Scripted(draw=lambda view: rng.choice(["deck", take_if_any(view)]), discard=discard)
    game = new_game(wild, wild, deck=double_deck if packs == 2 else Deck)
    for _ in range(20):
        game.play()
    assert len(game.scorecard.wins) == 20


def test_ten_void_deals_score_nothing(new_game):
    never = Scripted(should_end_game=False)
    game = new_game(never, never)
    assert game.play() is None
    assert game.scorecard.wins == []
    left = [view.cards_in_deck for method, view in never.views if method == "draw"]
    assert left == [*range(32, 2, -1)] * 10


def test_a_deal_is_void_after_100_turns(new_game):
    stubborn = Scripted(draw=take_if_any, should_end_game=False)
    assert new_game(stubborn, stubborn).play() is None
    turns = [view.turn for method, view in stubborn.views if method == "draw"]
    assert turns == sorted([*range(1, 51)] * 2) * 10


def test_a_seed_repeats_a_deal_from_either_seat_and_leaves_random_alone(new_game):
    state, starters = random.getstate(), set()
    for seed in range(10):
        a, b = Scripted(), Scripted()
        new_game(a, b, seed).play()
        first, second = a.views, b.views
        a.views, b.views = [], []
        new_game(b, a, seed).play()
        assert (b.views, a.views) == (first, second)
        starters.add(first[0][1].cards_in_deck)
    assert starters == {31, 32}
    assert random.getstate() == state


def test_the_view_follows_the_cards():
    spy = Scripted(should_end_game=lambda view: view.turn == 2)
    taker = Scripted(draw=take_if_any)
    stacked(spy, taker).play()
    king = Card("k", "diamonds")
    assert taker.views[0][1] == View(tuple(gin.parse_cards(JUNK)), (king,), 31, 1)
    assert (taker.views[1][1].just_taken, taker.views[1][1].took_discard) == (king, True)
    assert spy.views[3][1].opponent_took == (king,)


def test_the_view_is_frozen_plain_data(new_game):
    spy = Scripted(draw=lambda view: take_if_any(view) if view.turn % 2 else "deck")
    new_game(spy, spy).play()

    def rebuild(value):
        if isinstance(value, list):
            return tuple(rebuild(item) for item in value)
        return gin.parse_cards(value)[0] if isinstance(value, str) else value

    for _, view in spy.views:
        assert View(*rebuild(json.loads(json.dumps(view, default=str)))) == view
    with pytest.raises(AttributeError):
        view.hand = ()
    with pytest.raises(AttributeError):
        view.hand[0].value = 0


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"draw": "discard"}, "The discard pile is empty"),
        ({"draw": "pile"}, 'the string "deck" or'),
        ({"draw": True}, 'the string "deck" or'),
        ({"draw": None}, "Is a return statement missing?"),
        ({"discard": 0}, "one Card from view.hand"),
        ({"discard": "KD"}, "one Card from view.hand"),
        ({"discard": Card("k", "spades")}, "not in the hand"),
        ({"should_end_game": None}, "Is a return statement missing?"),
        ({"should_end_game": "False"}, "True to end the hand"),
        ({"should_end_game": 7}, "True to end the hand"),
    ],
)
def test_an_illegal_choice_is_explained(choices, words):
    game = stacked(Scripted(**choices))
    with pytest.raises(IllegalChoice) as caught:
        game.play()
    [(method, choice)] = choices.items()
    message = str(caught.value)
    assert message.startswith(
        f"One made an illegal choice on turn 1: {method}() returned {choice!r}"
    )
    assert words in message
    assert "Hand: AC 9C 9D" in message
    assert caught.value.player is game.player1
    assert game.scorecard.wins == []


def test_a_card_from_the_pile_may_not_go_straight_back():
    back = Scripted(draw="discard", discard=lambda view: view.just_taken)
    with pytest.raises(IllegalChoice, match="(?s)Two.*same turn.*from the discard pile: KD"):
        stacked(Scripted(should_end_game=False), back).play()


def test_equivalent_choices_are_accepted():
    numpy = pytest.importorskip("numpy")
    loose = Scripted(draw="Deck", discard=Card("K", "Diamonds"), should_end_game=numpy.True_)
    assert stacked(loose).play().points == 69


def test_two_players_of_one_name_keep_their_own_scores(new_game):
    game = new_game(names=("Twin", "Twin"))
    card = game.scorecard
    card.record(Win(game.player1, 10))
    card.record(Win(game.player2, 7))
    assert (card.total(game.player1), card.total(game.player2)) == (10, 7)
    assert str(card) == "Twin: 10\nTwin (2): 7"
    pytest.importorskip("pandas")
    assert card.score.groupby("winner")["points"].sum().to_dict() == card.totals()


def test_an_empty_score_table_has_its_columns(new_game):
    pytest.importorskip("pandas")
    table = new_game().scorecard.score
    assert (list(table.columns), len(table), table["points"].sum()) == (["winner", "points"], 0, 0)


def test_only_the_score_table_needs_pandas(new_game, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    game = new_game()
    assert str(game.play().points) in str(game.scorecard)
    with pytest.raises(ImportError, match="totals"):
        _ = game.scorecard.score


def test_wrong_wiring_is_explained():
    one, two = Player("One", Strategy()), Player("Two", Strategy())
    card = Scorecard(one, two)
    with pytest.raises(TypeError, match=r"Write Strategy\(...\)"):
        Player("One", Strategy)
    with pytest.raises(TypeError, match="must be a Player, but it is a str"):
        Scorecard("One", "Two")
    with pytest.raises(ValueError, match="same one twice"):
        Scorecard(one, one)
    with pytest.raises(TypeError, match="second argument must be a Deck, but it is a Ruleset"):
        Game(card, Ruleset(), Deck(), one, two)
    with pytest.raises(ValueError, match="same two Player objects"):
        Game(card, Deck(), Ruleset(), one, Player("Two", Strategy()))
    with pytest.raises(ValueError, match="not made with"):
        card.total(Player("Two", Strategy()))


def test_what_each_class_has_is_in_its_annotations(new_game):
    game = new_game()
    for thing in (game, game.scorecard, game.deck, game.player1):
        parts = {name for name in vars(thing) if name != "rng" and not name.startswith("_")}
        assert set(get_type_hints(type(thing))) == parts
