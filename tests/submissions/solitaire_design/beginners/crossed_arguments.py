# 95: discard and deck the other way round

def setup():
    """Rack, deck and discard pile."""
    return [1], [2], [3]

def turn(rack, deck, discard):
    """One move. False means quit."""
    return False

def reshuffle(deck, discard):
    """Pile back into the deck."""
    return

def main():
    rack, deck, discard = setup()
    going = True
    while going:
        print(rack)
        going = turn(rack, deck, discard)
        reshuffle(discard, deck)

main()
