"""Solitaire Rack-O, week two: the program. README.md says what to do.

Name:
"""

# Copy the functions of your design here. Then fill in one stub at a time, and run the
# program after each. guess.py shows what a design looks like once it is filled in.


def main() -> None:
    # Copy the main of your design here.
    raise NotImplementedError("Write main, then delete this line.")


if __name__ == "__main__":
    main()
