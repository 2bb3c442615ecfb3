# Correct. Top of the pile at index 0, no guard, and a chatty screen full of digits and labels.
from random import *
import os
import time

RULES = """
=== RACK-O 2000 ===
Rack: your 10 cards, from 1 to 40. This one would win:
Rack: 2 5 9 14 20 21 27 33 36 40
Discard: the 1 card that lies face up
Drawn: shown after you press 2
Turns: fewer than 20 is good
Slots go from 1 to 10.
"""


def screen(rack, pile, turns):
    os.system("cls" if os.name == "nt" else "clear")
    print("Turns:", turns)
    print("   \033[1mRACK:\033[0m |" + "|".join("%02d" % card for card in rack) + "|")
    print("          1  2  3  4  5  6  7  8  9  10")
    print("   DISCARD: <%d>" % pile[0])
    print("1) take the %d\n2) draw one of 29 cards\n0) quit" % pile[0])
    print("Discard: 0 does that, but only after a draw")


def get_slot(lowest, rack, card):
    slot = int(input("Slot for the %d (%d-10): " % (card, lowest)))
    if slot < lowest or slot > 10:
        print("Slots go from 1 to 10.")
        print("rack:", rack)
        if lowest == 0:
            print("drawn:", card)
        return get_slot(lowest, rack, card)
    return slot


def won(rack):
    last = 0
    for card in rack:
        if card < last:
            return False
        last = card
    return True


def main():
    seed()
    print(RULES)
    deck = [n + 1 for n in range(40)]
    shuffle(deck)
    rack = [deck.pop(0) for n in range(10)]
    pile = [deck.pop(0)]
    turns = 0
    while True:
        screen(rack, pile, turns)
        choice = int(input("> "))
        if choice == 0:
            print("Bye after %d turns!" % turns)
            break
        elif choice == 1:
            card = pile.pop(0)
            print("rack:", rack)
            slot = get_slot(1, rack, card)
        elif choice == 2:
            card = deck.pop(0)
            time.sleep(1)
            print("drawn: [%d]" % card)
            slot = get_slot(0, rack, card)
        else:
            print("%d is not on the menu." % choice)
            continue
        print("rack:", rack, "(before)")
        if slot:
            card, rack[slot - 1] = rack[slot - 1], card
        pile.insert(0, card)
        print("Discard:", card)
        turns = turns + 1
        if won(rack):
            print("rack:", rack)
            print("RACK-O!!! 75 points")
            break
        deck = pile + deck
        shuffle(deck)
        pile = [deck.pop(0)]
    print("TURNS: (%d)" % turns)


main()
