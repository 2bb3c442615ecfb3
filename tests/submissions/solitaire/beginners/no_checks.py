# 85: 3 was typed, which is illegal here
import random
deck = list(range(1, 41))
random.shuffle(deck)
rack = deck[0:10]
deck = deck[10:40]
turns = 0
while rack != sorted(rack):
    random.shuffle(deck)
    up = deck.pop()
    print("Rack:", rack)
    print("Discard:", up)
    x = int(input("1 take 2 draw 0 quit "))
    if x == 0:
        break
    if x == 1:
        y = int(input("slot "))
        deck.append(rack[y - 1])
        rack[y - 1] = up
    else:
        d = deck.pop()
        print("Drawn:", d)
        y = int(input("slot or 0 "))
        if y == 0:
            deck.append(d)
        else:
            deck.append(rack[y - 1])
            rack[y - 1] = d
        deck.append(up)
    turns += 1
print("Turns:", turns)
