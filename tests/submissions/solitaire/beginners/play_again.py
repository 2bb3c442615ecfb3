# 95: Play again?
import random

def play():
    deck = random.sample(range(1, 41), 40)
    hand, deck = deck[:10], deck[10:]
    n = 0
    while True:
        random.shuffle(deck)
        print("-" * 40)
        print("RACK:", *hand)
        print("DISCARD:", deck[0])
        a = int(input("1=take 2=draw 0=quit > "))
        while a > 2 or a < 0:
            print("no such option")
            a = int(input("1=take 2=draw 0=quit > "))
        if a == 0:
            return n
        if a == 2:
            print("DRAWN:", deck[1])
        b = int(input("slot > "))
        while b > 10 or b < 2 - a:
            print("no such slot")
            b = int(input("slot > "))
        if b > 0:
            hand[b - 1], deck[a - 1] = deck[a - 1], hand[b - 1]
        n += 1
        if all(hand[i] < hand[i + 1] for i in range(9)):
            print("RACK:", *hand)
            print("Winner!")
            return n

again = "y"
while again == "y":
    turns = play()
    again = input("Play again? (y/n) ").lower()
print("Turns:", turns)
