# 100:

def setup():
    # makes the deck and the rack
    return [5, 6], [9, 1]

def choice():
    # asks for 0, 1 or 2
    return 2

def play(kind, deck, rack):
    # plays one move
    return

def finish(turns):
    # prints Turns: and exits the program
    return

def main():
    deck, rack = setup()
    turns = 0
    while True:
        kind = choice()
        if kind == 0 or rack == sorted(rack):
            finish(turns)
        play(kind, deck, rack)
        turns += 1

main()
