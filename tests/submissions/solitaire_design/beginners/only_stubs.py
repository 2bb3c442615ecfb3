# 40: main has no game loop

def deal(deck):
    """Ten cards."""
    return [2, 1]

def show(rack):
    """Print the table."""
    return

def ask():
    """0, 1 or 2."""
    return 0

def main() -> None:
    # Write all of main: set up the game, play turns in a loop, then report how it ended.
    raise NotImplementedError("Write main, then delete this line.")

if __name__ == "__main__":
    main()
