# 95: There is only one of each card
import random

def card():
    return random.randint(1, 40)

def ask(text, low, high):
    n = int(input(text))
    while not low <= n <= high:
        n = int(input("Between " + str(low) + " and " + str(high) + " please: "))
    return n

rack = [card() for i in range(10)]
turns = 0
while not all(a < b for a, b in zip(rack, rack[1:])):
    c = card()
    print("Rack:", rack)
    print("Discard:", c)
    m = ask("take 1, draw 2, quit 0: ", 0, 2)
    if m == 0:
        break
    if m == 2:
        c = card()
        print("Drawn:", c)
    s = ask("slot: ", 2 - m, 10)
    if s:
        rack[s - 1] = c
    turns += 1
print("Turns:", turns)
