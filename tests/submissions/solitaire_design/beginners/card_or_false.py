# 100:
def draw(deck):
    """Gives a card."""
    return 5

def ask_slot(card):
    """A slot, or False to discard."""
    return False

def swap(rack, slot, card):
    """Puts the card in; gives the old one."""
    return 1

def ask():
    """The player's choice as typed."""
    return "0"

def main():
    rack, deck, pile = [1, 2, 3], [4, 5], []
    old = None
    choice = ask()
    while int(choice) != 0:
        card = draw(deck)
        slot = ask_slot(card)
        if slot:
            old = swap(rack, slot - 1, card)
            print("Out goes %d" % old)
        pile.append(old or card)
        choice = ask()
    print("Last out:", old)

main()
