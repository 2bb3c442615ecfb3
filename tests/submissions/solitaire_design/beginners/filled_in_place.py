# 100: That line uses discard.

def fill(deck):
    '''Put 1 to 40 in the deck.'''
    return

def move(source, target, count=1):
    '''Move cards from one list to another.'''
    return

def turn(choice, rack, deck, discard):
    '''Do the chosen move.'''
    return

def main():
    deck, rack, discard = [], [], []
    fill(deck)
    move(deck, rack, 10)
    move(deck, discard)
    while True:
        print("Discard:", discard[-1])
        choice = int(input("Choice? "))
        if choice == 0 or rack == sorted(rack):
            return
        turn(choice, rack, deck, discard)
        move(discard, deck, count=len(discard))

main()
