# 85: The deck ran out
import random

def reshuffle(deck, discard):
    deck = deck + discard
    random.shuffle(deck)
    discard = []

def ask(p, lo, hi):
    while True:
        a = int(input(p))
        if a >= lo and a <= hi:
            return a
        print("Enter a number in range")

def main():
    deck = list(range(1, 41))
    random.shuffle(deck)
    rack, discard, turns = [], [], 0
    for i in range(10):
        rack.append(deck.pop())
    while rack != sorted(rack):
        discard.append(deck.pop())
        print("Rack:", rack)
        print("Discard:", discard[-1])
        c = ask("1, 2 or 0: ", 0, 2)
        if c == 0:
            break
        card = discard.pop() if c == 1 else deck.pop()
        if c == 2:
            print("Drawn:", card)
        s = ask("Slot: ", 2 - c, 10)
        if s:
            card, rack[s - 1] = rack[s - 1], card
        discard.append(card)
        reshuffle(deck, discard)
        turns += 1
    print("Turns:", turns)

main()
