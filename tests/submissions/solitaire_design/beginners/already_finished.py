# 100:
import random

def deck_of_cards():
    """All forty, shuffled."""
    return random.sample(range(1, 41), 40)

def ask(text, low, high):
    """A number from low to high."""
    while True:
        try:
            n = int(input(text))
        except ValueError:
            continue
        if low <= n <= high:
            return n
        print("No.")

def swap(rack, slot, card):
    """Returns the card that comes out."""
    card, rack[slot - 1] = rack[slot - 1], card
    return card

def main():
    deck = deck_of_cards()
    rack = [deck.pop() for _ in range(10)]
    turns = 0
    while rack != sorted(rack):
        print("Rack:", rack, "\nDiscard:", deck[0])
        c = ask("Move? ", 0, 2)
        if not c:
            break
        deck[c - 1] = swap(rack, ask("Slot? ", 1, 10), deck[c - 1])
        random.shuffle(deck)
        turns += 1
    print("Turns: %d" % turns)

main()
