# 95: also when it hasn't changed
import random

def ask(p, lo, hi):
    a = int(input(p))
    while a < lo or a > hi:
        print("Invalid input")
        a = int(input(p))
    return a

deck = list(range(1, 41))
random.shuffle(deck)
rack = [deck.pop() for i in range(10)]
turns = 0
print("Rack:", rack)
while rack != sorted(rack):
    random.shuffle(deck)
    print("Discard:", deck[0])
    c = ask("Move? ", 0, 2)
    if c == 0:
        break
    if c == 2:
        print("Drawn:", deck[1])
    s = ask("Slot? ", 2 - c, 10)
    if s:
        deck[c - 1], rack[s - 1] = rack[s - 1], deck[c - 1]
        print("Rack:", rack)
    turns += 1
print("Turns:", turns)
