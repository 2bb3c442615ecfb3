# 95: This call of reshuffle can never run

def ask():
    """Get the choice."""
    return 0

def move(c, rack):
    """Carry it out."""
    return

def show(rack):
    """Print the table."""
    return

def reshuffle(deck):
    """Put the pile back."""
    return

def main():
    rack, deck, turns = [], [], 0
    while True:
        show(rack)
        c = ask()
        if c == 0:
            break
            reshuffle(deck)
        move(c, rack)
        turns += 1

main()
