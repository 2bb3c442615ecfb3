"""Gin Rummy for two players, built from small classes that hold one another.

Read this file, but write your answers in my_gin.py. The grader uses its own copy of gin.py.
It has five parts: cards, melds and scoring, players, the table, and the game.
"""

import random
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from operator import attrgetter
from typing import Any, NamedTuple

NUMBERS: tuple[int | str, ...] = ("a", 2, 3, 4, 5, 6, 7, 8, 9, 10, "j", "q", "k")
SUITS = ("clubs", "diamonds", "hearts", "spades")

HAND_SIZE = 10
KNOCK_LIMIT = 10  # the most deadwood with which a player may end the hand
BONUS = 25  # for gin, and for an undercut
CARDS_NEVER_DRAWN = 2
MAX_TURNS = 100
MAX_DEALS = 10


# ---- Cards -------------------------------------------------------------------------------------


@dataclass(frozen=True, slots=True)
class Card:
    """A playing card, such as Card(7, "hearts") or Card("q", "spades"). It never changes."""

    number: int | str
    suit: str
    rank: int = field(init=False)  # ace 1, jack 11, queen 12, king 13
    value: int = field(init=False)  # its cost as deadwood: ace 1, faces 10
    code: int = field(init=False)  # different for each of the 52; in a run, codes go up by one

    def __post_init__(self) -> None:
        numbers = [str(number) for number in NUMBERS]
        number, suit = str(self.number).lower(), str(self.suit).lower()
        if number not in numbers:
            raise ValueError(f"A card's number is one of {NUMBERS}, not {self.number!r}.")
        if suit not in SUITS:
            raise ValueError(f"A card's suit is one of {SUITS}, not {self.suit!r}.")
        rank = numbers.index(number) + 1
        # A frozen class refuses `self.rank = rank`, even here, so it is set up the long way.
        object.__setattr__(self, "number", NUMBERS[rank - 1])
        object.__setattr__(self, "suit", suit)
        object.__setattr__(self, "rank", rank)
        object.__setattr__(self, "value", min(rank, 10))
        object.__setattr__(self, "code", 100 * SUITS.index(suit) + rank)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and self.code == other.code

    def __hash__(self) -> int:
        return self.code

    def __repr__(self) -> str:
        return f"Card({self.number!r}, {self.suit!r})"

    def __str__(self) -> str:
        return f"{self.number}{self.suit[0]}".upper()


ALL_CARDS = tuple(Card(number, suit) for suit in SUITS for number in NUMBERS)


def parse_cards(text: str) -> list[Card]:
    """The cards named in a text such as "AS 10H QD"."""
    by_name = {str(card): card for card in ALL_CARDS}
    try:
        return [by_name[name] for name in text.upper().split()]
    except KeyError as name:
        raise ValueError(f"{name} is not a card. Write cards like this: AS 10H QD") from None


def show_cards(cards: Iterable[Card]) -> str:
    """A text such as "AS 10H QD"."""
    return " ".join(str(card) for card in cards)


def without(cards: Iterable[Card], unwanted: Iterable[Card]) -> tuple[Card, ...]:
    """The cards, less one copy of each unwanted card."""
    rest = list(cards)
    for card in unwanted:
        rest.remove(card)
    return tuple(rest)


def holds(cards: Iterable[Card], wanted: Iterable[Card]) -> bool:
    """Are all the wanted cards among these? A card that is wanted twice must be there twice."""
    codes = [card.code for card in cards]
    for card in wanted:
        if card.code not in codes:
            return False
        codes.remove(card.code)
    return True


# ---- Melds and scoring -------------------------------------------------------------------------

Meld = tuple[Card, ...]


def points_of(cards: Iterable[Card]) -> int:
    """What the cards would cost as deadwood."""
    points = 0
    for card in cards:
        points += card.value
    return points


def is_meld(cards: Sequence[Card]) -> bool:
    """Are these cards three or four of a rank, or three or more in sequence in a suit?"""
    if len(cards) < 3:
        return False
    if cards[0].rank == cards[-1].rank:
        return len(cards) <= 4 and all(card.rank == cards[0].rank for card in cards)
    codes = sorted([card.code for card in cards])
    return codes == list(range(codes[0], codes[0] + len(codes)))


def sets_in(cards: Sequence[Card]) -> list[Meld]:
    """Every three or four of a rank among the cards."""
    sets: list[Meld] = []
    for rank in {card.rank for card in cards}:
        alike = [card for card in cards if card.rank == rank]
        sets += [*combinations(alike, 3), *combinations(alike, 4)]
    return sets


def runs_in(cards: Sequence[Card]) -> list[Meld]:
    """Every three or more in sequence in a suit among the cards."""
    held = {card.code: card for card in cards}
    runs = []
    for low in held:
        run: Meld = ()
        while low + len(run) in held:
            run += (held[low + len(run)],)
            if len(run) >= 3:
                runs.append(run)
    return runs


class Arrangement(NamedTuple):
    """One way to lay out some cards: the melds, the cards left over, and what those cost."""

    melds: tuple[Meld, ...]
    deadwood: tuple[Card, ...]
    points: int


@lru_cache(maxsize=10_000)  # remember answers: the same melds come up turn after turn
def best_arrangements(cards: tuple[Card, ...]) -> tuple[Arrangement, ...]:
    """Try every way to lay out the cards, and keep those with least deadwood."""
    ways = [Arrangement((), cards, points_of(cards))]
    for meld in sets_in(cards) + runs_in(cards):
        # The loop also reaches the ways that it adds, since a double deck can hold a meld twice.
        for way in ways:
            if holds(way.deadwood, meld):
                rest = without(way.deadwood, meld)
                ways.append(Arrangement((*way.melds, meld), rest, points_of(rest)))
    least = min(way.points for way in ways)
    return tuple(way for way in ways if way.points == least)


def sift(cards: Iterable[Card]) -> tuple[tuple[Card, ...], list[Card]]:
    """Separate the cards that fit some meld from the loose ones, which the search can then skip."""
    hand = sorted(cards, key=attrgetter("code"))
    of_rank, codes, in_runs = [0] * 14, set(), set()
    for card in hand:
        code = card.code
        of_rank[card.rank] += 1
        codes.add(code)
        if code - 1 in codes and code - 2 in codes:
            in_runs |= {code - 2, code - 1, code}
    useful, loose = [], []
    for card in hand:
        if of_rank[card.rank] >= 3 or card.code in in_runs:
            useful.append(card)
        else:
            loose.append(card)
    return tuple(useful), loose


def best_arrangement(cards: Iterable[Card]) -> Arrangement:
    """A way to lay out the cards that leaves the least deadwood."""
    useful, loose = sift(cards)
    melds, left_over, points = best_arrangements(useful)[0]
    return Arrangement(melds, (*left_over, *loose), points + points_of(loose))


def min_deadwood(cards: Iterable[Card]) -> int:
    """The fewest points of deadwood that the cards can be left with."""
    return best_arrangement(cards).points


def deadwood_after_lay_offs(cards: Sequence[Card], melds: Sequence[Meld]) -> int:
    """The least deadwood of a defender who may add cards, one by one, to the knocker's melds."""
    if not melds:
        return min_deadwood(cards)
    meld, *others = melds
    least = deadwood_after_lay_offs(cards, others)
    for card in cards:
        longer = (*meld, card)
        if is_meld(longer):
            least = min(least, deadwood_after_lay_offs(without(cards, [card]), [longer, *others]))
    return least


@dataclass(frozen=True)
class Result:
    """How a hand ended."""

    winner: str  # "knocker" or "defender"
    points: int
    kind: str  # "gin", "knock" or "undercut"


def score_hand(knocker_cards: Iterable[Card], defender_cards: Iterable[Card]) -> Result:
    """Score a finished hand from the cards alone."""
    useful, loose = sift(knocker_cards)
    ways, defence = best_arrangements(useful), tuple(defender_cards)
    knocker = ways[0].points + points_of(loose)
    if knocker > KNOCK_LIMIT:
        raise ValueError(f"The knocker has {knocker} deadwood, and the limit is {KNOCK_LIMIT}.")
    if knocker == 0:
        return Result("knocker", BONUS + min_deadwood(defence), "gin")
    # Of the layouts with least deadwood, the knocker shows the one that helps the defender least.
    defender = max(deadwood_after_lay_offs(defence, way.melds) for way in ways)
    if knocker < defender:
        return Result("knocker", defender - knocker, "knock")
    return Result("defender", BONUS + knocker - defender, "undercut")


# ---- Players -----------------------------------------------------------------------------------


class View(NamedTuple):
    """All that a player may know when making a choice. It is a copy, and can't be changed."""

    hand: tuple[Card, ...]  # eleven cards in discard(), otherwise ten
    discard_pile: tuple[Card, ...] = ()  # the top card is the last
    cards_in_deck: int = 32
    turn: int = 1  # counts your own turns, and starts again at 1 with every deal
    just_taken: Card | None = None  # the card that you drew this turn; None in draw()
    took_discard: bool = False  # did just_taken come from the discard pile?
    opponent_took: tuple[Card, ...] = ()  # taken from the pile by your opponent, and still held

    @property
    def top_discard(self) -> Card | None:
        """The card that you could take from the discard pile, or None if the pile is empty."""
        return self.discard_pile[-1] if self.discard_pile else None

    def may_discard(self, card: Card) -> bool:
        """Any card in your hand may go, but not one that you just took from the discard pile."""
        return not (self.took_discard and card == self.just_taken) and card in self.hand

    def __str__(self) -> str:
        hand = sorted(self.hand, key=attrgetter("code"))
        lines = [
            f"Hand: {show_cards(hand)} (deadwood {min_deadwood(hand)})",
            f"Discard pile, top card last: {show_cards(self.discard_pile) or 'empty'}",
            f"Cards in the deck: {self.cards_in_deck}",
        ]
        if self.just_taken is not None:
            source = "discard pile" if self.took_discard else "deck"
            lines.append(f"Just taken from the {source}: {self.just_taken}")
        return "\n".join(lines)


class Strategy:
    """Makes a player's three choices. To play differently, inherit from it and replace some."""

    def draw(self, view: View) -> str:
        """Where to take a card from: "deck" or "discard"."""
        return "deck"

    def discard(self, view: View) -> Card:
        """Which card to give up: here, the highest deadwood."""
        deadwood = best_arrangement(view.hand).deadwood
        for card in sorted(deadwood, key=attrgetter("rank"), reverse=True):
            if view.may_discard(card):
                return card
        # Every card that may go is in a meld, so give up the one that is missed least.
        allowed = [card for card in view.hand if view.may_discard(card)]
        return min(allowed, key=lambda card: min_deadwood(without(view.hand, [card])))

    def should_end_game(self, view: View) -> bool:
        """Whether to end this hand. Asked after a discard, only when the deadwood is low enough."""
        return True


class Player:
    """Someone at the table."""

    name: str
    strategy: Strategy
    hand: list[Card]

    def __init__(self, name: str, strategy: Strategy) -> None:
        require("A Player's name", name, str)
        require("A Player's strategy", strategy, Strategy)
        self.name = name
        self.strategy = strategy
        self.hand = []

    def __repr__(self) -> str:
        return f"Player({self.name!r}, {type(self.strategy).__name__}())"


class IllegalChoice(Exception):
    """A strategy returned something that the rules don't allow."""

    player: Player

    def __init__(self, player: Player, method: str, choice: object, rule: str, view: View) -> None:
        if choice is None:
            rule += " Is a return statement missing?"
        super().__init__(
            f"{player.name} made an illegal choice on turn {view.turn}: "
            f"{method}() returned {choice!r:.80}.\n{rule}\n{view}"
        )
        self.player = player


def require(role: str, part: object, kind: type) -> None:
    """Catch a wrong part as an object is put together, while the mistake is easy to find."""
    if isinstance(part, type) and issubclass(part, kind):
        name = part.__name__
        raise TypeError(f"{role} must be an object, not the class {name}. Write {name}(...).")
    if not isinstance(part, kind):
        raise TypeError(f"{role} must be a {kind.__name__}, but it is a {type(part).__name__}.")


# ---- The table ---------------------------------------------------------------------------------


class Deck:
    """The face-down cards. Deck(random.Random(7)) shuffles the same way in every run."""

    cards: list[Card]  # the top card is the last

    def __init__(self, rng: random.Random | None = None) -> None:
        self.rng = rng
        self.cards = self.all_cards()

    def all_cards(self) -> list[Card]:
        """What a full deck holds. Replace this method to play with other cards."""
        return list(ALL_CARDS)

    def shuffle(self) -> None:
        """Gather all the cards, and mix them."""
        self.cards = self.all_cards()
        (self.rng or random).shuffle(self.cards)

    def draw(self) -> Card:
        """Take the top card."""
        return self.cards.pop()

    def __len__(self) -> int:
        return len(self.cards)


class Ruleset:
    """How a hand begins. Ruleset(random.Random(7)) picks the same starters in every run."""

    def __init__(self, rng: random.Random | None = None) -> None:
        self.rng = rng

    def deal(self, deck: Deck, player1: Player, player2: Player) -> None:
        """Give each player a new hand, one card at a time."""
        player1.hand, player2.hand = [], []
        for _ in range(HAND_SIZE):
            player1.hand.append(deck.draw())
            player2.hand.append(deck.draw())

    def first_player(self, player1: Player, player2: Player) -> Player:
        """Who moves first."""
        return (self.rng or random).choice([player1, player2])


@dataclass(frozen=True)
class Win:
    """One line of a scorecard."""

    winner: Player
    points: int


class Scorecard:
    """Who won each hand, and by how much. print(scorecard) shows the totals."""

    player1: Player
    player2: Player
    wins: list[Win]

    def __init__(self, player1: Player, player2: Player) -> None:
        require("A Scorecard's player1", player1, Player)
        require("A Scorecard's player2", player2, Player)
        if player1 is player2:
            raise ValueError("A Scorecard needs two players, but it got the same one twice.")
        self.player1 = player1
        self.player2 = player2
        self.wins = []

    def record(self, win: Win) -> None:
        """Add a line."""
        self.wins.append(win)

    def reset(self) -> None:
        """Start again from 0 to 0."""
        self.wins = []

    def total(self, player: Player) -> int:
        """One player's points so far."""
        require("The argument of total()", player, Player)
        if player not in (self.player1, self.player2):
            raise ValueError(f"This scorecard was not made with that {player}.")
        return sum(win.points for win in self.wins if win.winner is player)

    def name_of(self, player: Player) -> str:
        """The player's name. If both have the same one, the second is marked (2)."""
        if player is self.player2 and player.name == self.player1.name:
            return f"{player.name} (2)"
        return player.name

    def totals(self) -> dict[str, int]:
        """Both players' points so far, by name."""
        return {self.name_of(player): self.total(player) for player in (self.player1, self.player2)}

    @property
    def score(self) -> Any:
        """A pandas DataFrame with a row for each hand won, and the columns winner and points."""
        try:
            import pandas  # here, so that everything else works without pandas
        except ModuleNotFoundError:
            advice = "scorecard.score needs pandas. Install it, or use scorecard.totals() instead."
            raise ModuleNotFoundError(advice, name="pandas") from None
        rows = [(self.name_of(win.winner), win.points) for win in self.wins]
        return pandas.DataFrame(rows, columns=["winner", "points"]).astype({"points": int})

    def __str__(self) -> str:
        return "\n".join(f"{name}: {points}" for name, points in self.totals().items())


# ---- The game ----------------------------------------------------------------------------------


class Game:
    """The referee. Strategies only choose: the game checks each choice and moves the cards."""

    scorecard: Scorecard
    deck: Deck
    ruleset: Ruleset
    player1: Player
    player2: Player
    discard_pile: list[Card]

    def __init__(
        self, scorecard: Scorecard, deck: Deck, ruleset: Ruleset, player1: Player, player2: Player
    ) -> None:
        require("A Game's first argument", scorecard, Scorecard)
        require("A Game's second argument", deck, Deck)
        require("A Game's third argument", ruleset, Ruleset)
        require("A Game's fourth argument", player1, Player)
        require("A Game's fifth argument", player2, Player)
        if {player1, player2} != {scorecard.player1, scorecard.player2}:
            raise ValueError("Give the Game the same two Player objects as its Scorecard.")
        self.scorecard = scorecard
        self.deck = deck
        self.ruleset = ruleset
        self.player1 = player1
        self.player2 = player2
        self.discard_pile = []
        self._seen_taking: dict[Player, list[Card]] = {}

    def play(self) -> Win | None:
        """Play one hand and put it on the scorecard. Return the win, or None if nobody scored."""
        win = self._play_hand()
        if win is not None:
            self.scorecard.record(win)
        return win

    def _play_hand(self) -> Win | None:
        """Deal until a deal is not void."""
        for _ in range(MAX_DEALS):
            self.deck.shuffle()
            self.ruleset.deal(self.deck, self.player1, self.player2)
            self.discard_pile = []
            self._seen_taking = {self.player1: [], self.player2: []}
            win = self._play_deal()
            if win is not None:
                return win
        return None

    def _play_deal(self) -> Win | None:
        """Take turns until someone ends the hand. Return None if it is void."""
        player = self.ruleset.first_player(self.player1, self.player2)
        for turns_played in range(MAX_TURNS):
            if len(self.deck) <= CARDS_NEVER_DRAWN:
                break
            opponent = self._opponent_of(player)
            if self._take_turn(player, turn=turns_played // 2 + 1):
                result = score_hand(player.hand, opponent.hand)
                return Win(player if result.winner == "knocker" else opponent, result.points)
            player = opponent
        return None

    def _take_turn(self, player: Player, turn: int) -> bool:
        """Draw, then discard. Return whether the player ends the hand."""
        took_discard = self._ask_draw(player, self._view(player, turn)) == "discard"
        taken = self.discard_pile.pop() if took_discard else self.deck.draw()
        player.hand.append(taken)
        if took_discard:
            self._seen_taking[player].append(taken)

        card = self._ask_discard(player, self._view(player, turn, taken, took_discard))
        player.hand.remove(card)
        self.discard_pile.append(card)
        if card in self._seen_taking[player]:
            self._seen_taking[player].remove(card)

        if min_deadwood(player.hand) > KNOCK_LIMIT:
            return False
        return self._ask_to_end(player, self._view(player, turn, taken, took_discard))

    def _ask_draw(self, player: Player, view: View) -> str:
        choice = player.strategy.draw(view)
        if not isinstance(choice, str) or choice.lower() not in ("deck", "discard"):
            rule = 'It must return the string "deck" or the string "discard".'
        elif choice.lower() == "discard" and not self.discard_pile:
            rule = "The discard pile is empty. Draw from the deck when view.top_discard is None."
        else:
            return choice.lower()
        raise IllegalChoice(player, "draw", choice, rule, view)

    def _ask_discard(self, player: Player, view: View) -> Card:
        choice = player.strategy.discard(view)
        if not isinstance(choice, Card):
            rule = "It must return one Card from view.hand, not its position or its name."
        elif view.may_discard(choice):
            return choice
        elif choice in view.hand:
            rule = "A card just taken from the discard pile can't go back in the same turn."
        else:
            rule = "That card is not in the hand."
        raise IllegalChoice(player, "discard", choice, rule, view)

    def _ask_to_end(self, player: Player, view: View) -> bool:
        choice: object = player.strategy.should_end_game(view)
        if isinstance(choice, Sized) or choice not in (True, False):
            rule = "It must return True to end the hand, or False to play on."
            raise IllegalChoice(player, "should_end_game", choice, rule, view)
        return bool(choice)

    def _view(
        self, player: Player, turn: int, taken: Card | None = None, took_discard: bool = False
    ) -> View:
        return View(
            hand=tuple(player.hand),
            discard_pile=tuple(self.discard_pile),
            cards_in_deck=len(self.deck),
            turn=turn,
            just_taken=taken,
            took_discard=took_discard,
            opponent_took=tuple(self._seen_taking[self._opponent_of(player)]),
        )

    def _opponent_of(self, player: Player) -> Player:
        return self.player2 if player is self.player1 else self.player1
