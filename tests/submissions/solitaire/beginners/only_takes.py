# 70: After 2 is typed
import random

def main():
    deck = list(range(1, 41))
    random.shuffle(deck)
    rack = [deck.pop() for i in range(10)]
    turns = 0
    while rack != sorted(rack):
        random.shuffle(deck)
        print("Rack:", rack)
        print("Discard:", deck[0])
        c = int(input("1 take, 2 draw, 0 quit: "))
        if c == 0:
            break
        elif c == 1:
            s = int(input("Slot: "))
            deck[0], rack[s - 1] = rack[s - 1], deck[0]
            turns += 1
        elif c == 2:
            print("ran out of time, sorry")
    print("Turns:", turns)

main()
