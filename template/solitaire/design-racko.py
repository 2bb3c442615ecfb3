"""Solitaire Rack-O, week one: the design. README.md says what to do.

Names:
"""

# Write a stub here for each function that main needs. design-guess.py shows how.
# A stub has its parameters, a comment that says what it will do, and a return.


def main() -> None:
    # Write all of main: set up the game, play turns in a loop, then report how it ended.
    raise NotImplementedError("Write main, then delete this line.")


if __name__ == "__main__":
    main()
