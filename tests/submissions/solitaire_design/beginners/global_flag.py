# 100:
game_over = False
turns = 0

# Deals the cards.

def deal(deck):
    return [1]

# Shows the table.

def show(rack):
    return

# Plays a turn, and sets game_over when the player wins.

def turn(rack):
    return

# Prints the result.

def report():
    return

def main():
    global turns
    rack = deal([])
    while not game_over:
        show(rack)
        turn(rack)
        turns += 1
    report()

try:
    main()
except KeyboardInterrupt:
    print()
