# 90: Its result is used, so return a made-up value

def deal():
    """Ten cards."""
    pass

def show(rack):
    """Print them."""
    pass

def ask():
    """The choice."""
    pass

def main():
    rack = deal()
    turns = 0
    while True:
        show(rack)
        if not ask():
            break
        turns += 1

main()
