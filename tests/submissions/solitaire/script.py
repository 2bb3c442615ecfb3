# Correct. No functions, no piles, labels inside the prompts, and a new seed from the clock each turn.
import random
import sys
import time

random.seed(int(time.time()))
rack = random.sample(range(1, 41), 10)
played = 0
while rack != sorted(rack):
    random.seed(int(time.time()))
    up, top = random.sample([c for c in range(1, 41) if c not in rack], 2)
    print("discard:", up, "(press 1 to take it, 2 to draw, 0 to quit)")
    move = int(input(f"rack: {rack}\n"))
    while move not in (0, 1, 2):
        move = int(input("That is no move. Try 0, 1 or 2: "))
    if move == 0:
        print("turns:" + str(played))
        sys.exit()
    slot = int(input("Which slot (1-10)? " if move == 1 else f"drawn: {top}. Which slot (0-10)? "))
    while not (2 - move <= slot <= 10):
        print("No such slot.", file=sys.stderr)
        slot = int(sys.stdin.readline())
    if slot > 0:
        rack[slot - 1] = up if move == 1 else top
    played += 1
print(f"You win!\nturns: {played}.")
exit(0)
