"""Solitaire Rack-O: swap cards until your rack runs from lowest to highest.

Racks and piles are lists of whole numbers. The top of a pile is the last item of its list.
"""

import random

HIGHEST_CARD = 40
RACK_SIZE = 10
QUIT = 0
TAKE = 1
DRAW = 2
NO_SLOT = 0


def make_deck() -> list[int]:
    """Return all the cards, shuffled."""
    deck = list(range(1, HIGHEST_CARD + 1))
    random.shuffle(deck)
    return deck


def deal_rack(deck: list[int]) -> list[int]:
    """Take a rack's worth of cards off the deck, and return them."""
    rack = []
    for _ in range(RACK_SIZE):
        rack.append(deck.pop())
    return rack


def in_order(rack: list[int]) -> bool:
    """Return whether the rack runs from lowest to highest."""
    for position in range(len(rack) - 1):
        if rack[position] > rack[position + 1]:
            return False
    return True


def show_row(label: str, numbers: list[int]) -> None:
    """Print a label and some numbers, in columns."""
    row = label.ljust(8)
    for number in numbers:
        row += str(number).rjust(3)
    print(row)


def show_table(rack: list[int], discard: list[int]) -> None:
    """Print the rack under its slot numbers, and the face-up card."""
    print()
    show_row("Slot:", list(range(1, RACK_SIZE + 1)))
    show_row("Rack:", rack)
    show_row("Discard:", [discard[-1]])


def ask_number(question: str, lowest: int, highest: int) -> int:
    """Ask until the answer is from lowest to highest, and return it."""
    number = int(input(question))
    while number < lowest or number > highest:
        print(f"Please type a number from {lowest} to {highest}.")
        number = int(input(question))
    return number


def swap(card: int, slot: int, rack: list[int], discard: list[int]) -> None:
    """Put the card in the slot, counted from 1, and discard the card that was there."""
    discard.append(rack[slot - 1])
    rack[slot - 1] = card


def take_face_up(rack: list[int], discard: list[int]) -> None:
    """Swap the face-up card into the slot that the player chooses."""
    card = discard.pop()
    slot = ask_number("Which slot? ", 1, RACK_SIZE)
    swap(card, slot, rack, discard)


def draw_card(rack: list[int], deck: list[int], discard: list[int]) -> None:
    """Draw a card, and let the player swap it in or discard it."""
    card = deck.pop()
    show_row("Drawn:", [card])
    slot = ask_number("Which slot, or 0 to discard it? ", NO_SLOT, RACK_SIZE)
    if slot == NO_SLOT:
        discard.append(card)
    else:
        swap(card, slot, rack, discard)


def reshuffle(deck: list[int], discard: list[int]) -> None:
    """Shuffle the discard pile back into the deck, and turn up a new card."""
    deck.extend(discard)
    discard.clear()
    random.shuffle(deck)
    discard.append(deck.pop())


def show_result(rack: list[int], turns: int) -> None:
    """Say how the game ended, and how many turns it took."""
    print()
    if in_order(rack):
        show_row("Rack:", rack)
        print("Rack-O! You win.")
    print("Turns:", turns)


def main() -> None:
    """Play one game."""
    print("Solitaire Rack-O: get your rack in order, from lowest to highest.")
    deck = make_deck()
    rack = deal_rack(deck)
    discard = [deck.pop()]
    turns = 0
    while not in_order(rack):
        show_table(rack, discard)
        choice = ask_number("1 takes the face-up card, 2 draws, 0 quits: ", QUIT, DRAW)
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
