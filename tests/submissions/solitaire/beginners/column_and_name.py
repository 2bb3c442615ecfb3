# 95: What is your name?
from random import shuffle

def display(rack, pile):
    print("Rack:")
    for i in range(9, -1, -1):
        print("  Slot", i + 1, "->", rack[i])
    print("Discard:")
    print("+----+")
    print("| %2d |" % pile[-1])
    print("+----+")

def get(msg, lo, hi):
    while True:
        x = int(input(msg))
        if lo <= x <= hi:
            return x
        print("Sorry, that's out of range")

def main():
    name = input("What is your name? ")
    if input("Do you want to see the rules? (y/n) ") == "y":
        print("Sort the rack.")
    deck = list(range(1, 41))
    shuffle(deck)
    rack = [deck.pop() for i in range(10)]
    pile = [deck.pop()]
    t = 0
    while rack != sorted(rack):
        display(rack, pile)
        m = get(name + ", face-up (1), deck (2), stop (0): ", 0, 2)
        if m == 0:
            if input("Are you sure? (yes/no) ") == "yes":
                break
            continue
        if m == 1:
            card = pile.pop()
            p = get("Position: ", 1, 10)
        else:
            card = deck.pop()
            p = get(f"Where does the {card} go? (1-10, 0 for nowhere) ", 0, 10)
        if p:
            pile.append(rack[p - 1])
            rack[p - 1] = card
        else:
            pile.append(card)
        deck += pile
        shuffle(deck)
        pile = [deck.pop()]
        t += 1
    print("Turns:", t)
    input("Press ENTER to exit")

main()
