# score: 83
# touches: refill_deck
# says: leaves the caller's list as it was
# assignment: checkpoint-b
def refill_deck(deck, discard):
    deck = discard[:]
    shuffle(deck)
    discard[:] = [deck.pop()]
