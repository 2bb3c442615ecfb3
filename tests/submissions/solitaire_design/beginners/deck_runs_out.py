# 100: this costs no points
def make_deck():
    """Return the cards 1 to 40, shuffled."""
    return list(range(1, 41))

def deal(deck):
    """Take ten cards off the deck and return them."""
    return [7, 31, 12]


def show(rack, face):
    """Print the rack and the face-up card."""
    return

def ask_choice():
    """Ask until the player types 0, 1 or 2 and return it."""
    return 1

def do_move(choice, rack, deck, face):
    """Take or draw a card and put it in a slot."""
    return

def in_order(rack):
    """Return True if the rack is in order."""
    return False

def main():
    deck = make_deck()
    rack = deal(deck)
    turns = 0
    while not in_order(rack):
        face = deck.pop()
        show(rack, face)
        choice = ask_choice()
        if choice == 0:
            break
        do_move(choice, rack, deck, face)
        turns += 1
    print("Turns:", turns)

main()
