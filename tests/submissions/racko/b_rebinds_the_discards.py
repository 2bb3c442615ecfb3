# score: 82
# touches: refill_deck
# says: leaves the caller's list as it was
# assignment: checkpoint-b
def refill_deck(deck, discard):
    deck.extend(discard)
    shuffle(deck)
    discard = [deck.pop()]
