# 10: TypeError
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
        c = input("1 take, 2 draw, 0 quit: ")
        if c == "0":
            break
        if c == "2":
            print("Drawn:", deck[1])
        s = input("Slot: ")
        deck[0], rack[s - 1] = rack[s - 1], deck[0]
        turns += 1
    print("Turns:", turns)

main()
