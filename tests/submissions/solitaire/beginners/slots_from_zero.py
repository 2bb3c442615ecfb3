# 60: but it went into slot 6
import random

def main():
    deck = list(range(1, 41))
    random.shuffle(deck)
    rack = [deck.pop() for i in range(10)]
    turns = 0
    while rack != sorted(rack):
        random.shuffle(deck)
        print("Rack:", rack)
        print("Discard:", deck[0])
        choice = number("Move: ", 0, 2)
        if choice == 0:
            break
        elif choice == 1:
            swap(rack, number("Slot: ", 1, 10), deck, 0)
        else:
            print("Drawn:", deck[1])
            slot = number("Slot or 0: ", 0, 10)
            if slot != 0:
                swap(rack, slot, deck, 1)
        turns += 1
    print("Turns:", turns)

def swap(rack, slot, deck, i):
    old = rack[slot]
    rack[slot] = deck[i]
    deck[i] = old

def number(p, a, b):
    n = int(input(p))
    while n < a or n > b:
        print("Out of range")
        n = int(input(p))
    return n

main()
