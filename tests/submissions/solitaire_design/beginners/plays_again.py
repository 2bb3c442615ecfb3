# 100:

def deal():
    """Ten cards."""
    return [1, 2]

def won(rack):
    """Whether they ascend."""
    return True

def move(rack):
    """One swap."""
    return

def again():
    """Whether to play another game."""
    return True

def main():
    rack = deal()
    turns = 0
    while not won(rack):
        print(rack)
        move(rack)
        turns += 1
    if again():
        main()

main()
