"""A worked example: the top-down design of a guessing game. guess.py is the finished program.

The computer picks a secret number. The player guesses until they find it or give up.
main was written first, as if the other functions existed. Those are only stubs.
"""


def pick_secret(highest: int) -> int:
    """Return a random whole number from 1 to highest."""
    return 42  # any value of the right kind will do for now


def ask_guess(highest: int) -> int:
    """Ask until the player types a guess from 1 to highest, or 0 to give up. Return it."""
    return 42


def give_hint(guess: int, secret: int) -> None:
    """Print whether the guess is too low or too high. Print nothing if it is right."""
    return  # this function only prints, so there is no value to give back


def show_ending(found: bool, secret: int, guesses: int) -> None:
    """Print the secret, and how many guesses it took if the player found it."""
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
