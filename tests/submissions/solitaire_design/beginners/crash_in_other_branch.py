# 90: "Drawn: " + card

def ask():
    """Get the choice."""
    return 0

def top(deck):
    """Remove the top card."""
    return 12

def place(card, rack):
    """Ask for a slot and swap."""
    return

def main():
    rack, deck, up = [], [], 4
    while True:
        c = ask()
        if c == 1:
            place(up, rack)
        elif c == 2:
            card = top(deck)
            print("Drawn: " + card)
            place(card, rack)
        else:
            break

main()
