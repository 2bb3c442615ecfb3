# 85: This game loop is in play

def deal():
    """Ten cards."""
    return [2, 1]

def move(rack):
    """One move."""
    return

def won(rack):
    """Sorted?"""
    return True

def play(rack):
    """The whole game."""
    turns = 0
    while not won(rack):
        print(rack)
        move(rack)
        turns += 1
    return turns

def main():
    print("Turns:", play(deal()))

main()
