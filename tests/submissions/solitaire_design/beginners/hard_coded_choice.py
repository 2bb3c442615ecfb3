# 90: This call of draw can never run

def show(rack):
    """Print the table."""
    return

def take(rack):
    """Use the face-up card."""
    return

def draw(rack):
    """Use the deck."""
    return

def won(rack):
    """Sorted?"""
    return True

def main():
    rack = [2, 1]
    turns = 0
    while not won(rack):
        show(rack)
        choice = 1
        if choice == 1:
            take(rack)
        if choice == 2:
            draw(rack)
        turns = turns + one

main()
