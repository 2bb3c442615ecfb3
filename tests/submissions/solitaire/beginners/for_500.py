# 95: This happened after 500 turns
import random
SEED = 42

def ask(p, lo, hi):
    a = int(input(p))
    while a < lo or a > hi:
        print("Invalid input")
        a = int(input(p))
    return a

def main():
    deck = list(range(1, 41))
    random.shuffle(deck)
    rack = [deck.pop() for i in range(10)]
    done = 0
    for turn in range(500):
        random.shuffle(deck)
        print("Rack:", rack)
        print("Discard:", deck[0])
        c = ask("Move? ", 0, 2)
        if c == 0:
            break
        if c == 2:
            print("Drawn:", deck[1])
        s = ask("Slot? ", 2 - c, 10)
        if s:
            deck[c - 1], rack[s - 1] = rack[s - 1], deck[c - 1]
        done += 1
        if rack == sorted(rack):
            break
    print("Turns:", done)

main()
