# 90: 'int' object has no attribute 'pop'

def make_deck():
    """The cards."""
    return 0

def show(top):
    """Print the table."""
    return

def ask():
    """0, 1 or 2."""
    return 0

def main():
    deck = make_deck()
    while True:
        top = deck.pop()
        show(top)
        if ask() == 0:
            break

main()
