# 85: `TODO` doesn't say what deal will do

def deal(deck):
    # TODO
    return [1]

def show(rack):
    """todo: implement this function later"""
    return

def move(rack, deck):
    # move
    return

def won(rack):
    # won(rack)
    return True

def main():
    deck = list(range(1, 41))
    rack = deal(deck)
    while not won(rack):
        show(rack)
        move(rack, deck)
        print("next turn")

main()
