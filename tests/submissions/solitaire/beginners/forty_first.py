# 95: The first face-up card was the 40 in
import random

def ask(p, lo, hi):
    a = int(input(p))
    while a not in range(lo, hi + 1):
        a = int(input("Nope. " + p))
    return a

deck = list(range(1, 41))
up = deck.pop()
random.shuffle(deck)
rack = [deck.pop() for i in range(10)]
turns = 0
while rack != sorted(rack):
    print("Rack:", rack, "\nDiscard:", up)
    c = ask("Move? ", 0, 2)
    if c == 0:
        break
    card = up
    if c == 2:
        card = deck.pop()
        deck.append(up)
        print("Drawn:", card)
    s = ask("Slot? ", 2 - c, 10)
    if s:
        card, rack[s - 1] = rack[s - 1], card
    deck.append(card)
    random.shuffle(deck)
    up = deck.pop()
    turns += 1
print("Turns:", turns)
