# 90: never goes round a second time

def show(rack):
    # prints the rack
    return

def move(rack):
    # makes a move
    return

def reshuffle(deck):
    # mixes the discards in
    return

def main():
    rack, deck = [], []
    while True:
        show(rack)
        move(rack)
        reshuffle(deck)
        break  # so that it stops

main()
