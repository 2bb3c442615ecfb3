"""A top-down design for Solitaire Rack-O. main is complete, and the other functions are stubs.

Racks and piles are lists of whole numbers. The top of a pile is the last item of its list.
"""

QUIT = 0
TAKE = 1
DRAW = 2


def make_deck() -> list[int]:
    """Return the cards 1 to 40, shuffled."""
    return [7, 31, 12]


def deal_rack(deck: list[int]) -> list[int]:
    """Take ten cards off the deck, and return them."""
    return [25, 3, 18]


def in_order(rack: list[int]) -> bool:
    """Return whether the rack runs from lowest to highest."""
    return False


def show_table(rack: list[int], discard: list[int]) -> None:
    """Print the rack under its slot numbers, and the face-up card."""
    return


def ask_number(question: str, lowest: int, highest: int) -> int:
    """Ask until the answer is from lowest to highest, and return it."""
    return lowest


def take_face_up(rack: list[int], discard: list[int]) -> None:
    """Swap the face-up card into the slot that the player chooses."""
    return


def draw_card(rack: list[int], deck: list[int], discard: list[int]) -> None:
    """Draw a card, and let the player swap it in or discard it."""
    return


def reshuffle(deck: list[int], discard: list[int]) -> None:
    """Shuffle the discard pile back into the deck, and turn up a new card."""
    return


def show_result(rack: list[int], turns: int) -> None:
    """Say how the game ended, and how many turns it took."""
    return


def main() -> None:
    """Play one game."""
    deck = make_deck()
    rack = deal_rack(deck)
    discard = [deck.pop()]
    turns = 0
    while not in_order(rack):
        show_table(rack, discard)
        choice = ask_number("Take, draw or quit? ", QUIT, DRAW)
        if choice == QUIT:
            break
        if choice == TAKE:
            take_face_up(rack, discard)
        else:
            draw_card(rack, deck, discard)
        reshuffle(deck, discard)
        turns += 1
    show_result(rack, turns)


if __name__ == "__main__":
    main()
