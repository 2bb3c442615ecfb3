# 65: This loop never starts

def make_deck():
    """1 to 40"""
    return [1]

def deal(deck):
    """first ten cards"""
    return [1]

def show(rack):
    """print it"""
    return

def turn(rack, deck):
    """one move; False to quit"""
    return False

def goodbye(turns):
    """last words"""
    return

def main():
    deck = make_deck()
    rack = deal(deck)
    turns = 0
    playing = False
    while playing:
        show(rack)
        playing = turn(rack, deck)
        turns += 1
    goodbye(turns)

main()
