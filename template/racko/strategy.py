"""Your Rack-O strategy for the class competition.

The cards are 1 to 60 and a rack holds 10. The first player whose rack ascends wins.
You make the decisions and the referee moves the cards. Every list you get is a copy,
and the top of a pile is its last item.
"""


def take_discard(card: int, rack: list[int], discard: list[int]) -> bool:
    """Decide how to start your turn.

    `rack` is your 10 cards, first slot first. `discard` is the whole discard pile,
    and `card` is the one on top of it.

    Return True to take `card`, which you must then put in your rack.
    Return False to draw from the deck instead.
    """
    raise NotImplementedError("Write take_discard, then delete this line.")


def choose_card_to_replace(card: int, rack: list[int], discard: list[int]) -> int | None:
    """Decide what to do with `card`, which you have just taken or drawn.

    `rack` is your 10 cards, first slot first. `discard` is the whole discard pile.
    `card` is in your hand, so it is in neither list, and `discard` may be empty.

    Return the card of `rack` to give up (the card itself, not its position):
    `card` goes in its slot, and it goes on the discard pile.
    Or return None to discard `card` and leave your rack as it is. None is allowed
    only for a card drawn from the deck, never for one taken from the discard pile.
    """
    raise NotImplementedError("Write choose_card_to_replace, then delete this line.")
