# 85: This names get_choice, but doesn't call it

def make_deck():
    """The cards."""
    return [2, 1]

def deal(deck):
    """Ten of them."""
    return [2, 1]

def show(rack):
    """Print the table."""
    return

def get_choice():
    """0, 1 or 2."""
    return 0

def main():
    deck = make_deck
    rack = deal(deck)
    turns = 0
    while turns < 3:
        show(rack)
        choice = get_choice
        turns += 1

main()
