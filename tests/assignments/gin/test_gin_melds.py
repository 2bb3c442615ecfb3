"""Cards, melding and scoring, against known answers and a brute-force solver."""

import json
import random
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest
from gin import (
    ALL_CARDS,
    Card,
    Result,
    best_arrangement,
    is_meld,
    min_deadwood,
    parse_cards,
    score_hand,
)
from helpers import once

DATA = Path(__file__).resolve().parents[2] / "data" / "gin"


def test_all_200_known_hands():
    hands = json.loads((DATA / "deadwood.json").read_text())
    assert len(hands) == 200
    found = {hand["id"]: min_deadwood(parse_cards(" ".join(hand["hand"]))) for hand in hands}
    assert found == {hand["id"]: hand["deadwood"] for hand in hands}


def test_all_80_known_endings():
    endings = json.loads((DATA / "scoring.json").read_text())
    assert len(endings) == 80
    for ending in endings:
        result = score(" ".join(ending["knocker"]), " ".join(ending["defender"]))
        assert result == Result(ending["winner"], ending["points"], ending["kind"]), ending["id"]


def score(knocker, defender):
    return score_hand(parse_cards(knocker), parse_cards(defender))


# The brute-force solver shares nothing with the engine: its cards are (rank, suit) pairs.


def plain(cards):
    order = "a 2 3 4 5 6 7 8 9 10 j q k"
    return tuple(sorted((order.split().index(str(c.number)) + 1, c.suit) for c in cards))


def melds(group):
    ranks, suits = sorted(rank for rank, _ in group), {suit for _, suit in group}
    if len(set(ranks)) == 1:
        return len(group) in (3, 4)
    return len(group) >= 3 and len(suits) == 1 and ranks == [*range(ranks[0], ranks[-1] + 1)]


@cache
def layouts(hand):
    """Every (deadwood, melds): the first card is deadwood, or melds with any subset of the rest."""
    if not hand:
        return [(0, ())]
    first, rest = hand[0], hand[1:]
    found = [(points + min(first[0], 10), laid) for points, laid in layouts(rest)]
    for size in range(2, len(rest) + 1):
        for picked in combinations(range(len(rest)), size):
            group = (first, *(rest[i] for i in picked))
            if melds(group):
                left = tuple(card for i, card in enumerate(rest) if i not in picked)
                found += [(points, (group, *laid)) for points, laid in layouts(left)]
    return found


def brute_defence(hand, laid):
    """Send each card to each meld of its rank or suit, or keep it, in every combination."""
    options = [
        [None]
        + [
            i
            for i, m in enumerate(laid)
            if {rank} == {r for r, _ in m} or (suit == m[0][1] and m[0][0] != m[1][0])
        ]
        for rank, suit in hand
    ]
    totals = []
    for places in product(*options):
        sent = list(zip(hand, places, strict=True))
        if all(melds((*m, *(c for c, at in sent if at == i))) for i, m in enumerate(laid)):
            totals.append(min(layouts(tuple(c for c, at in sent if at is None)))[0])
    return min(totals)


def brute_score(knocker, defender):
    least = min(layouts(knocker))[0]
    if least == 0:
        return Result("knocker", 25 + min(layouts(defender))[0], "gin")
    left = max(brute_defence(defender, laid) for n, laid in layouts(knocker) if n == least)
    if left > least:
        return Result("knocker", left - least, "knock")
    return Result("defender", 25 + least - left, "undercut")


def crowded_cards(rng, ranks, packs):
    """A few neighbouring ranks, shuffled: melds overlap far more than in a random hand."""
    low = rng.randrange(13)
    cards = [card for card in ALL_CARDS if (card.rank - low) % 13 < ranks] * packs
    rng.shuffle(cards)
    return cards


@pytest.mark.parametrize("packs", [once(1), 2])
def test_melding_agrees_with_brute_force(packs):
    rng = random.Random(packs)
    for _ in range(200):
        hand = crowded_cards(rng, rng.randint(3, 8), packs)[: rng.choice([10, 11])]
        best = best_arrangement(hand)
        assert best.points == min(layouts(plain(hand)))[0], hand
        assert all(melds(plain(meld)) for meld in best.melds)
        assert plain(sum(best.melds, best.deadwood)) == plain(hand)
        assert best.points == sum(card.value for card in best.deadwood)


@pytest.mark.parametrize("packs", [1, once(2)])
def test_scoring_agrees_with_brute_force(packs):
    rng, kinds = random.Random(packs), []
    while len(kinds) < 100:
        cards = crowded_cards(rng, rng.randint(5, 7), packs)
        knocker, defender = cards[:10], cards[10:20]
        if min_deadwood(knocker) <= 10:
            result = score_hand(knocker, defender)
            assert result == brute_score(plain(knocker), plain(defender)), (knocker, defender)
            kinds.append(result.kind)
    assert set(kinds) == {"gin", "knock", "undercut"}


def test_is_meld_agrees_with_brute_force():
    rng = random.Random(0)
    for _ in range(3000):
        group = crowded_cards(rng, rng.randint(2, 3), 2)[: rng.randint(1, 5)]
        assert is_meld(group) == melds(plain(group)), group


@pytest.mark.parametrize(
    ("hand", "deadwood"),
    [
        pytest.param("5H 6H 7H 7S 7C", 11, id="runs first would leave 14"),
        pytest.param("7H 8H 9H 7S 7C", 14, id="sets first would leave 17"),
        pytest.param("QH KH AH", 21, id="the ace is not high"),
        pytest.param("KC AD 2D", 13, id="a run stays in its suit"),
        pytest.param("4H 5H 6H 4H 5H 6H", 0, id="double deck: one run twice"),
        pytest.param("4H 5H 5H 6H", 5, id="double deck: a twin is not melded free"),
        pytest.param("4H 5H 6H 6H 7H 8H", 0, id="double deck: runs that overlap"),
        pytest.param("9H 9H 9S", 0, id="double deck: twins in a set"),
        pytest.param("9H 9H 9S 9C 9D", 9, id="double deck: a set stops at four"),
        pytest.param("", 0, id="no cards"),
    ],
)
def test_min_deadwood(hand, deadwood):
    assert min_deadwood(parse_cards(hand)) == deadwood


def test_lay_offs_take_nothing_out_of_the_knockers_melds():
    # 8H and 9H would make a run with the 7H of the knocker's set.
    result = score("7H 7S 7C 2D 3D 4D JC QC KC AS", "8H 9H 2S 3S 4S 10D JD QD KD 2H")
    assert result == Result("knocker", 18, "knock")


def test_the_defender_breaks_a_meld_to_lay_off():
    # The 8H leaves four eights, so that the 9H can follow it onto the run.
    result = score("5H 6H 7H 2D 3D 4D JC QC KC 2S", "8H 8S 8C 8D 9H 10S JS QS KS AH")
    assert result == Result("defender", 26, "undercut")


def test_the_knocker_picks_the_layout_that_scores_best():
    # Three runs and three sets both leave the ace. The fives could go only on the runs.
    result = score("2H 3H 4H 2S 3S 4S 2C 3C 4C AD", "5H 5S 9D 10D JD QD KD 9C 10C JC")
    assert result == Result("knocker", 9, "knock")


def test_only_one_twin_goes_on_the_end_of_a_run():
    result = score("5H 6H 7H 2D 3D 4D JC QC KC AS", "8H 8H 2S 3S 4S 5S 10D JD QD KD")
    assert result == Result("knocker", 7, "knock")


def test_a_knock_over_the_limit_has_no_score():
    with pytest.raises(ValueError, match="11 deadwood"):
        score("5H 6H 7H 8H 2D 3D 4D 5D KC AS", "2S 3S 4S 5S 6S 7S 10D JD QD KD")


def test_cards_are_equal_only_in_both_rank_and_suit():
    assert Card("Q", "HEARTS") == Card("q", "hearts")
    assert Card("7", "Clubs").number == 7
    assert all(a != b for a, b in combinations(ALL_CARDS, 2))
    assert len({*ALL_CARDS, *(Card(card.number, card.suit) for card in ALL_CARDS)}) == 52


@pytest.mark.parametrize(
    ("number", "suit"), [(1, "clubs"), (11, "clubs"), (True, "clubs"), (2, "club"), ("clubs", 2)]
)
def test_there_is_no_such_card(number, suit):
    with pytest.raises(ValueError, match="is one of"):
        Card(number, suit)


def test_an_unknown_card_name_is_explained():
    with pytest.raises(ValueError, match="'1H' is not a card"):
        parse_cards("AS 1H")
