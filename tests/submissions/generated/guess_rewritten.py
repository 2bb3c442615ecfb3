from itertools import count
from random import randint

number = randint(1, 10)
for turn in count(1):
    difference = int(input("Guess: ")) - number
    if not difference:
        break
    print("Lower." if difference > 0 else "Higher.")
print("Got it in", turn)
