"""A worked example: the guessing game of design-guess.py, with each stub filled in.

Compare the two files: main and the def lines have not changed.
"""

import random


def pick_secret(highest: int) -> int:
    """Return a random whole number from 1 to highest."""
    return random.randint(1, highest)


def ask_guess(highest: int) -> int:
    """Ask until the player types a guess from 1 to highest, or 0 to give up. Return it."""
    while True:
        guess = int(input("Your guess, or 0 to give up: "))
        if 0 <= guess <= highest:
            return guess
        print(f"The secret is between 1 and {highest}.")


def give_hint(guess: int, secret: int) -> None:
    """Print whether the guess is too low or too high. Print nothing if it is right."""
    if guess < secret:
        print("Too low.")
    elif guess > secret:
        print("Too high.")
    return


def show_ending(found: bool, secret: int, guesses: int) -> None:
    """Print the secret, and how many guesses it took if the player found it."""
    print(f"The secret was {secret}.")
    if found:
        print(f"You found it with guess number {guesses}.")
    return


def main() -> None:
    """Play one game."""
    highest = 100
    secret = pick_secret(highest)
    guesses = 0
    found = False
    while not found:
        guess = ask_guess(highest)
        if guess == 0:
            break
        guesses += 1
        give_hint(guess, secret)
        found = guess == secret
    show_ending(found, secret, guesses)


if __name__ == "__main__":
    main()
