# 90: This call of main can never run

def deal():
    """Ten cards."""
    return [2, 1]

def show(rack):
    """Print them."""
    return

def ask():
    """The choice."""
    return 0

def main():
    rack = deal()
    turns = 0
    while True:
        show(rack)
        if ask() == 0:
            break
        turns += 1

if __name__ == "main":
    main()
