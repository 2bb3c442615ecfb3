# score: 83
# touches: refill_deck
# says: The deck hasn't changed
# assignment: checkpoint-b
def refill_deck(deck, discard):
    deck = discard[:]
    shuffle(deck)
    discard[:] = [deck.pop()]
