# 95: draw has the same comment as take

def take(rack, top):
    """Puts the face-up card in the rack."""
    return

def draw(rack, deck):
    """Puts the face-up card in the rack."""
    return

def choose():
    """Asks for the move."""
    return 0

def main():
    rack, deck, top = [1], [2], 3
    c = choose()
    while c != 0:
        if c == 1:
            take(rack, top)
        else:
            draw(rack, deck)
        c = choose()

main()
