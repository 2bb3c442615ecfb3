# 100:
"""Solitaire Rack-O design. Names: A and B"""

def createDeck():
    # TODO: build the list 1..40 and shuffle it
    return [1, 2, 3]

def dealCards(deck):
    # gives back the rack and the top card
    return [1, 2], 3

def menu():
    # asks what to do
    return "quit"

def doTake(rack, top):
    # swaps in the top card
    return rack

def doDraw(rack, deck):
    # draws, then swaps or discards
    return rack

def checkWin(rack):
    # is it sorted?
    return True

def main():
    deck = createDeck()
    rack, top = dealCards(deck)
    turns = 0
    gameOver = False
    while gameOver == False:
        move = menu()
        if move == "take":
            rack = doTake(rack, top)
        elif move == "draw":
            rack = doDraw(rack, deck)
        else:
            result = "gave up"
            break
        turns = turns + 1
        if checkWin(rack):
            result = "won"
            gameOver = True
    print("You " + result + " after " + str(turns) + " turns")

if __name__ == "__main__":
    main()
