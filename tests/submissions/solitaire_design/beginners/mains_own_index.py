# 90: IndexError

def deal():
    """Ten cards."""
    return [2, 1]

def show(rack):
    """Print the table."""
    return

def ask():
    """0, 1 or 2."""
    return 2

def main():
    rack = deal()
    moves = ["take", "draw"]
    while True:
        show(rack)
        print(moves[2])
        if ask() == 0:
            break

main()
