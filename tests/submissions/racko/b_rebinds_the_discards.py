# score: 82
# touches: refill_deck
# says: still on the discard pile
# assignment: checkpoint-b
def refill_deck(deck, discard):
    deck.extend(discard)
    shuffle(deck)
    discard = [deck.pop()]
