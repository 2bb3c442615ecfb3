# 95: `Rack:` must start its line
import random

def shuffleDeck():
    cards = []
    for i in range(1, 41):
        cards.append(i)
    random.shuffle(cards)
    return cards

def isSorted(r):
    return r == sorted(r)

def main():
    print("Welcome to Rack-O! Get your 10 cards in order. Cards go from 1 to 40.")
    deck = shuffleDeck()
    rack = deck[:10]
    deck = deck[10:]
    count = 0
    while not isSorted(rack):
        random.shuffle(deck)
        top = deck.pop()
        print("Your rack:", rack)
        print("The top card of the discard pile is", top)
        print("1. Take the top card")
        print("2. Draw from the deck")
        print("0. Quit")
        c = int(input("What do you want to do? "))
        while c not in [0, 1, 2]:
            c = int(input("Invalid! Enter 0, 1 or 2: "))
        if c == 0:
            print("You quit after", count, "turns.")
            return
        if c == 1:
            s = int(input("Where should it go (1-10)? "))
            while s < 1 or s > 10:
                s = int(input("Invalid! Enter 1-10: "))
            deck.append(rack[s - 1])
            rack[s - 1] = top
        else:
            new = deck.pop()
            print("You drew a", new)
            s = int(input("Where should it go (1-10, or 0 to discard)? "))
            while s < 0 or s > 10:
                s = int(input("Invalid! Enter 0-10: "))
            if s != 0:
                rack[s - 1], new = new, rack[s - 1]
            print("You discarded the", new)
            deck += [new, top]
        count = count + 1
    print("You won in " + str(count) + " turns!")

main()
