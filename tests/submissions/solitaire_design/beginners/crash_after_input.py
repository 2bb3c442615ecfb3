# 90: slot - 1

def deal():
    """Ten cards."""
    return [4, 8, 2]

def flip():
    """A new face-up card."""
    return 9

def won(rack):
    """Sorted?"""
    return False

def main():
    rack = deal()
    while not won(rack):
        up = flip()
        slot = input("Slot? ")
        rack[slot - 1] = up

main()
