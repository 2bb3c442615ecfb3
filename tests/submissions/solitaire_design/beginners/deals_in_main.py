# 100: deck, which comes from new_deck
import random

def new_deck():
    """The forty cards"""
    return []

def show(rack, top):
    """Prints the table"""
    return

def number(low, high):
    """Reads a legal number"""
    return 1

def main():
    deck = new_deck()
    random.shuffle(deck)
    rack = []
    for i in range(10):
        rack.append(deck.pop())
    turns = 0
    while rack != sorted(rack):
        top = deck.pop()
        show(rack, top)
        if number(0, 2) == 0:
            break
        slot = number(1, 10)
        deck.append(rack[slot - 1])
        rack[slot - 1] = top
        turns += 1
    print(f"Turns: {turns}")

main()
