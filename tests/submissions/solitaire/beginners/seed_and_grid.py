# 90: This seed gives the same cards
import random
SEED = 42
random.seed(SEED)

def show(rack, up):
    print("My cards")
    print("  1   2   3   4   5   6   7   8   9  10")
    print("+---" * 10 + "+")
    print("".join("|%2d " % c for c in rack) + "|")
    print("+---" * 10 + "+")
    print("Discrad:", up)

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
    turns = 0
    while rack != sorted(rack):
        random.shuffle(deck)
        show(rack, deck[0])
        c = ask("Press 1 for the face-up card, 2 for a new card, 0 to quit: ", 0, 2)
        if c == 0:
            break
        if c == 2:
            print("Drawn -", deck[1])
        s = ask("Slot? ", 2 - c, 10)
        if s:
            deck[c - 1], rack[s - 1] = rack[s - 1], deck[c - 1]
        turns += 1
    print("Turns =", turns)

main()
