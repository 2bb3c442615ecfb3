# 95: main uses turns here before

def deal():
    """Ten cards."""
    return [4, 8, 2]

def move(rack):
    """One move."""
    return

def won(rack):
    """Sorted?"""
    return True

def main():
    rack = deal()
    while not won(rack):
        print(rack)
        move(rack)
        turns += 1

main()
