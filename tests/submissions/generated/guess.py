import random

secret = random.randint(1, 10)
tries = 1
guess = int(input("Guess: "))
while guess != secret:
    if guess < secret:
        print("Higher.")
    else:
        print("Lower.")
    tries += 1
    guess = int(input("Guess: "))
print("Got it in", tries)
