"""A correct solution with while loops, flags and repeated code."""

import argparse
import random
import sys


def show_top_card(pile):
    last = len(pile) - 1
    return pile[last]


def get_top_card(pile):
    card = pile[-1]
    del pile[-1]
    return card


def add_card_to_discard(card, discard):
    discard.insert(len(discard), card)


def check_racko(rack):
    in_order = True
    i = 1
    while i < len(rack):
        if rack[i - 1] > rack[i]:
            in_order = False
        i += 1
    return in_order


def find_and_replace(new_card, card_to_be_replaced, rack, discard):
    for i in range(len(rack)):
        if rack[i] == card_to_be_replaced:
            rack[i] = new_card
    discard.append(card_to_be_replaced)


def play_hand(rack, deck, discard):
    top = show_top_card(discard)
    print("The top discard card is " + str(top))
    choice = input("Do you want it? (yes or no): ")
    choice = choice.lower().strip()
    if choice == "yes":
        old = int(input("Enter the number of the card you want to kick out: "))
        if old not in rack:
            sys.exit(1)
        card = get_top_card(discard)
        find_and_replace(card, old, rack, discard)
    elif choice == "no":
        card = get_top_card(deck)
        print("The card from the deck is " + str(card))
        second = input("Do you want it? (yes or no): ").lower().strip()
        if second == "yes":
            old = int(input("Enter the number of the card you want to kick out: "))
            if old in rack:
                find_and_replace(card, old, rack, discard)
            else:
                sys.exit(1)
        elif second == "no":
            add_card_to_discard(card, discard)
        else:
            sys.exit(1)
    else:
        sys.exit(1)
    print("Your new rack is: " + str(rack))


def deal_initial_hands(deck, rack_size):
    human = []
    computer = []
    dealt = 0
    while dealt < rack_size:
        card = deck.pop()
        computer.append(card)
        card = deck.pop()
        human.append(card)
        dealt = dealt + 1
    return (human, computer)


def refill_deck(deck, discard):
    while len(discard) > 0:
        card = discard.pop()
        deck.append(card)
    shuffle(deck)
    top = get_top_card(deck)
    add_card_to_discard(top, discard)


def computer_play(rack, deck, discard, num_cards):
    size = len(rack)
    card = show_top_card(discard)
    slot = (card - 1) * size // num_cards
    if (rack[slot] - 1) * size // num_cards != slot:
        discard.pop()
        find_and_replace(card, rack[slot], rack, discard)
        return
    card = get_top_card(deck)
    slot = (card - 1) * size // num_cards
    home = (rack[slot] - 1) * size // num_cards
    if home == slot:
        discard.append(card)
    else:
        old = rack[slot]
        rack[slot] = card
        discard.append(old)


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
