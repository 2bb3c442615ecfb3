# 95: RecursionError
import random
import sys

def ask(p, lo, hi):
    a = int(input(p))
    if a < lo or a > hi:
        print("Not allowed.")
        return ask(p, lo, hi)
    return a

def turn(rack, deck, n):
    random.shuffle(deck)
    print("Rack:", rack)
    print("Discard:", deck[0])
    c = ask("Move? ", 0, 2)
    if c == 0:
        return n
    return move(rack, deck, n, c)

def move(rack, deck, n, c):
    if c == 2:
        print("Drawn:", deck[1])
    s = ask("Slot? ", 2 - c, 10)
    if s:
        deck[c - 1], rack[s - 1] = rack[s - 1], deck[c - 1]
    return n + 1 if rack == sorted(rack) else turn(rack, deck, n + 1)

deck = list(range(1, 41))
random.shuffle(deck)
print("Turns:", turn(deck[:10], deck[10:], 0))
