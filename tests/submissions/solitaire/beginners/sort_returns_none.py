# 92: The rack is in order
import random
random.seed()

def check_win(rack):
    copy = rack[:]
    if rack == copy.sort():
        return True
    return False

def valid(prompt, lo, hi):
    v = int(input(prompt))
    while v < lo or v > hi:
        print("Not valid.")
        v = int(input(prompt))
    return v

def main():
    deck = list(range(1, 41))
    random.shuffle(deck)
    rack = [deck.pop() for x in range(10)]
    turns = 0
    while not check_win(rack):
        random.shuffle(deck)
        print("Turns:", turns)
        print("Rack:", rack)
        print("Discard:", deck[0])
        c = valid("Choose: ", 0, 2)
        if c == 0:
            break
        if c == 2:
            print("Drawn:", deck[1])
        s = valid("Slot: ", 2 - c, 10)
        if s > 0:
            rack[s - 1], deck[c - 1] = deck[c - 1], rack[s - 1]
        turns += 1
    print("Turns:", turns)

main()
