"""Rack-O: swap cards until your rack runs from lowest to highest.

Racks and piles are lists of whole numbers, and no two cards are equal.
The top of a pile is the LAST item of its list.

Play alone:                 python racko.py
Play against the computer:  python racko.py --versus
"""

import argparse
import random
import sys

# ---------------------------------------------------------------- Checkpoint A


def show_top_card(pile: list[int]) -> int:
    """Return the top card of the pile, and leave the pile as it is.

    The pile is never empty. Don't print anything: "show" means "return".
    With pile [8, 3, 2], return 2.
    """
    return pile[-1]


def get_top_card(pile: list[int]) -> int:
    """Remove the top card from the pile, and return it.

    The pile is never empty.
    With pile [8, 3, 2], return 2 and leave the pile as [8, 3].
    """
    card = pile.pop()
    return card


def add_card_to_discard(card: int, discard: list[int]) -> None:
    """Put the card on top of the discard pile, which may be empty.

    With card 1 and discard [4], leave discard as [4, 1].
    """
    discard.append(card)


def check_racko(rack: list[int]) -> bool:
    """Return True if the rack runs from lowest to highest, and False if not.

    The rack may hold any number of cards, from one up. Leave it as it is.
    [1, 2, 5, 6] and [9] give True. [5, 1, 7, 6] gives False.
    """
    for i in range(len(rack) - 1):
        if rack[i] > rack[i + 1]:
            return False
    return True


def find_and_replace(
    new_card: int, card_to_be_replaced: int, rack: list[int], discard: list[int]
) -> None:
    """Put new_card in the old card's slot, and the old card on top of the discard pile.

    card_to_be_replaced is a card, not a position, and it is always in the rack.
    With new_card 2, card_to_be_replaced 1, rack [5, 1, 7, 6] and discard [4],
    leave the rack as [5, 2, 7, 6] and discard as [4, 1].
    """
    spot = rack.index(card_to_be_replaced)
    rack[spot] = new_card
    add_card_to_discard(card_to_be_replaced, discard)


def ask_yes_no():
    try:
        answer = input("Do you want it? (yes or no): ")
    except EOFError:
        print("No input")
        sys.exit(1)
    answer = answer.strip().lower()
    if answer == "yes":
        return True
    elif answer == "no":
        return False
    print("Bad answer")
    sys.exit(1)


def ask_card(rack):
    try:
        old = int(input("Enter the number of the card you want to kick out: "))
    except (ValueError, EOFError):
        print("Not a number")
        sys.exit(1)
    if old not in rack:
        print("Not in rack")
        sys.exit(1)
    return old


def play_hand(rack: list[int], deck: list[int], discard: list[int]) -> None:
    """Play one turn for the human, changing the three lists in place.

    Neither pile is empty when the turn starts. Here is the longest kind of turn,
    in which the player types no, then yes, then 1:

        The top discard card is 4
        Do you want it? (yes or no): no
        The card from the deck is 2
        Do you want it? (yes or no): yes
        Enter the number of the card you want to kick out: 1
        Your new rack is: [5, 2, 7, 6]

    1. Offer the top discard card. On yes, take it off the pile and go to step 3.
    2. On no, take the top card of the deck and offer that. On yes, go to step 3.
       On no, put it on top of the discard pile and go to step 4.
    3. Ask which card to kick out (the card's own number, not its position). The new
       card takes its slot, and the old card goes on top of the discard pile.
    4. Print the rack, whether or not it changed.

    Ignore letter case, and spaces before or after an answer: " YES " means yes.

    On invalid input, don't ask again. Print any message you like, and end the program
    with sys.exit(1). These are invalid:
      - anything but yes or no at either question, including y, n and an empty line
      - a card that is not a whole number, or is not in the rack
      - the end of input, when input() raises EOFError
    """
    print("The top discard card is", show_top_card(discard))
    if ask_yes_no():
        card = get_top_card(discard)
        find_and_replace(card, ask_card(rack), rack, discard)
    else:
        card = get_top_card(deck)
        print("The card from the deck is", card)
        if ask_yes_no():
            find_and_replace(card, ask_card(rack), rack, discard)
        else:
            add_card_to_discard(card, discard)
    print("Your new rack is:", rack)


# ---------------------------------------------------------------- Checkpoint B


def deal_initial_hands(deck: list[int], rack_size: int) -> tuple[list[int], list[int]]:
    """Deal rack_size cards to each player, and return (human_rack, computer_rack).

    Deal one card at a time from the top of the deck: first to the computer, then to
    the human, and so on. Each card goes on the end of its rack and leaves the deck.
    With deck [1, 2, 3, 4, 5] and rack_size 2, return ([4, 2], [5, 3]) and leave the
    deck as [1].
    """
    human = []
    computer = []
    for i in range(rack_size):
        computer.append(get_top_card(deck))
        human.append(get_top_card(deck))
    return human, computer


def refill_deck(deck: list[int], discard: list[int]) -> None:
    """Make a new deck out of the discard pile, changing both lists in place.

    The deck is empty. Move every card of the discard pile into it, the top one too.
    Then call shuffle(deck), once: that is the provided function, not random.shuffle.
    Then move the top card of the deck onto the discard pile.
    """
    for card in discard:
        deck.append(card)
    discard.clear()
    shuffle(deck)
    discard.append(deck.pop())


def home(card, rack, num_cards):
    return (card - 1) * len(rack) // num_cards


def wants(card, rack, num_cards):
    slot = home(card, rack, num_cards)
    return home(rack[slot], rack, num_cards) != slot


def computer_play(rack: list[int], deck: list[int], discard: list[int], num_cards: int) -> None:
    """Play one turn for the computer, changing the three lists in place. Print nothing.

    The cards go from 1 to num_cards, and neither pile is empty. Every card has a
    home slot, which is a position in the rack, counted from 0:

        (card - 1) * len(rack) // num_cards

    The computer WANTS a card when the card now in that card's home slot is not itself
    at home there.

    1. If it wants the top discard card, it takes that card.
    2. If not, it takes the top card of the deck. It keeps that card if it wants it, and
       otherwise puts it on top of the discard pile.

    A card that it takes and keeps goes in its home slot, and the card that was there
    goes on top of the discard pile.

    With 9 cards and the rack [4, 5, 9], cards 1-3 belong in slot 0, 4-6 in slot 1 and
    7-9 in slot 2. It wants the 2, because the 4 in slot 0 is not at home. It doesn't
    want the 6, because the 5 in slot 1 is.
    """
    top = show_top_card(discard)
    if wants(top, rack, num_cards):
        top = get_top_card(discard)
        find_and_replace(top, rack[home(top, rack, num_cards)], rack, discard)
    else:
        drawn = get_top_card(deck)
        if wants(drawn, rack, num_cards):
            find_and_replace(drawn, rack[home(drawn, rack, num_cards)], rack, discard)
        else:
            add_card_to_discard(drawn, discard)


# ---------------------------------------------------------------- Provided: read, don't change


def shuffle(cards: list[int]) -> None:
    """Shuffle the list in place."""
    # Sorting first gives the same game whatever order the cards were gathered in.
    cards.sort()
    random.shuffle(cards)


def show_table(rack: list[int], deck: list[int], discard: list[int]) -> None:
    """Print the cards as they are at the start of the human's turn."""
    print("-" * 50)
    print(f"Deck: {deck}")
    print(f"Discard pile: {discard}")
    print(f"Your current rack is: {rack}")


def play_alone(deck: list[int], rack_size: int) -> None:
    """Play Checkpoint A's game, until the rack is in order or the deck is empty."""
    rack = []
    for _ in range(rack_size):
        rack.append(deck.pop())
    discard = [deck.pop()]

    while not check_racko(rack):
        if len(deck) == 0:
            print("The deck is empty. Game over.")
            return
        show_table(rack, deck, discard)
        play_hand(rack, deck, discard)
    print(f"Rack-O! You win with {rack}")


def refill_if_empty(deck: list[int], discard: list[int]) -> None:
    """Make sure that the next player has a deck to draw from."""
    if len(deck) == 0:
        print("The deck is empty. Shuffling the discard pile into a new deck.")
        refill_deck(deck, discard)


def play_versus(deck: list[int], rack_size: int) -> None:
    """Play Checkpoint B's game, in turns, until one of the racks is in order."""
    num_cards = max(deck)
    human_rack, computer_rack = deal_initial_hands(deck, rack_size)
    discard = [deck.pop()]

    humans_turn = True
    while not check_racko(human_rack) and not check_racko(computer_rack):
        refill_if_empty(deck, discard)
        if humans_turn:
            show_table(human_rack, deck, discard)
            print(f"Computer rack is: {computer_rack}")
            play_hand(human_rack, deck, discard)
        else:
            computer_play(computer_rack, deck, discard, num_cards)
            print(f"Computer rack is: {computer_rack}")
        humans_turn = not humans_turn

    if check_racko(human_rack):
        print(f"Rack-O! You win with {human_rack}")
    else:
        print(f"Rack-O! The computer wins with {computer_rack}")


def read_options() -> argparse.Namespace:
    """Return the options that were typed after `python racko.py`."""
    parser = argparse.ArgumentParser(description="Play Rack-O.")
    parser.add_argument("--versus", action="store_true", help="play against the computer")
    parser.add_argument("--seed", type=int, help="the same seed gives the same shuffle")
    parser.add_argument("--cards", type=int, default=60, help="how many cards there are")
    parser.add_argument("--rack-size", type=int, default=10, help="how many cards a rack holds")
    parser.add_argument("--deck", help="the whole deck, bottom card first, such as 8,3,2,4,6")
    return parser.parse_args()


def read_deck(text: str) -> list[int]:
    """Turn text such as "8,3,2" into a list of cards."""
    deck = []
    for word in text.split(","):
        if not word.strip().isdecimal() or int(word) < 1 or int(word) in deck:
            sys.exit("--deck takes different whole numbers from 1 up, with commas between them.")
        deck.append(int(word))
    return deck


def main() -> None:
    """Make the deck, check that it is enough for a game, and play."""
    options = read_options()
    random.seed(options.seed)
    if options.deck is None:
        deck = list(range(1, options.cards + 1))
        shuffle(deck)
    else:
        deck = read_deck(options.deck)

    cards_needed = options.rack_size + 1
    if options.versus:
        cards_needed = 2 * options.rack_size + 2
    if options.rack_size < 1:
        sys.exit("--rack-size must be at least 1.")
    if len(deck) < cards_needed:
        sys.exit(f"This game needs at least {cards_needed} cards, and the deck has {len(deck)}.")

    if options.versus:
        play_versus(deck, options.rack_size)
    else:
        play_alone(deck, options.rack_size)


if __name__ == "__main__":
    main()
