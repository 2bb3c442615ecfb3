# 90: main must be complete

def deal():
    """Ten cards."""
    return [2, 1]

def ask():
    """The choice."""
    return 0

def take(rack):
    """The face-up card goes in."""
    return

def main():
    rack = deal()
    while True:
        print(rack)
        c = ask()
        if c == 0:
            break
        elif c == 1:
            take(rack)
        else:
            pass  # drawing goes here
    # TODO print the turns

main()
