# 90: `Turns: 0`
import random

def ask(p, legal):
    a = int(input(p))
    while a not in legal:
        print("Illegal value")
        a = int(input(p))
    return a

def take_turn(choice, rack, deck, discard, turns):
    if choice == 1:
        card = discard.pop()
        slot = ask("Slot? ", range(1, 11))
    else:
        card = deck.pop()
        print("Drawn:", card)
        slot = ask("Slot? ", range(11))
    if slot != 0:
        rack[slot - 1], card = card, rack[slot - 1]
    discard.append(card)
    turns += 1

def main():
    deck = list(range(1, 41))
    random.shuffle(deck)
    rack = [deck.pop() for i in range(10)]
    discard = [deck.pop()]
    turns = 0
    while rack != sorted(rack):
        print("Rack", rack)
        print("Discard", discard)
        choice = ask("Choice? ", range(3))
        if choice == 0:
            break
        take_turn(choice, rack, deck, discard, turns)
        deck.extend(discard)
        random.shuffle(deck)
        discard = [deck.pop()]
    print("Turns:", turns)

main()
