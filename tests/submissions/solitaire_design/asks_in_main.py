# Correct. main comes first and asks for input, and the moves are reached through a table.
import sys

SIZE = 10


def main():
    global score
    score = 0
    rack = deal()
    for slot in range(SIZE):
        print(slot + 1)
    while True:
        try:
            choice = int(input("1, 2 or 0? "))
        except EOFError:
            sys.exit(1)
        if choice == 0:
            pass
        else:
            MOVES[choice](rack)
            score += 1
        if choice == 0 or finished(rack):
            return 0


def deal():
    """Deal a rack."""
    return [card for card in range(SIZE)]


def take(rack):
    """Take the face-up card."""
    return


def draw(rack):
    """Draw a card."""
    return


def finished(rack):
    """Say whether the game is over."""
    print(score)
    return None


MOVES = {1: take, 2: draw}

if __name__ == "__main__":
    sys.exit(main())
