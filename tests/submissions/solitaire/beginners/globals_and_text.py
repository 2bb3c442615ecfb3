# 100:
import random
import sys

YEAR = 2026
deck = []
rack = []
discard = []
turns = 0

def setup():
    while len(deck) < 40:
        n = random.randint(1, 40)
        if n not in deck:
            deck.append(n)
    for i in range(10):
        rack.append(deck[0])
        deck.remove(deck[0])

def flip():
    while discard != []:
        deck.append(discard.pop())
    for i in range(len(deck)):
        j = random.randint(i, len(deck) - 1)
        deck[i], deck[j] = deck[j], deck[i]
    discard.append(deck.pop())

def end(text):
    print(text)
    print("Turns: " + str(turns))
    sys.exit(0)

def put(card, first):
    slots = [str(n) for n in range(first, 11)]
    s = input("Slot number: ")
    while s not in slots:
        print("ERROR: type one of", ", ".join(slots))
        s = input("Slot number: ")
    if s == "0":
        discard.append(card)
    else:
        discard.append(rack[int(s) - 1])
        rack[int(s) - 1] = card

setup()
flip()
while True:
    print("Rack:", end=" ")
    for c in rack:
        print(c, end=", ")
    print("\nDiscard:", discard[0])
    choice = input("Choice: ").strip()
    if choice == "1":
        put(discard.pop(), 1)
    elif choice == "2":
        print("Drawn:", deck[-1])
        put(deck.pop(), 0)
    elif choice == "0":
        end("Goodbye")
    else:
        print("ERROR: type 0, 1 or 2")
        continue
    turns += 1
    if rack == sorted(rack):
        end("RACK-O!")
    flip()
