# score: 88
# touches: refill_deck
# says: never calls shuffle
# assignment: checkpoint-b
def refill_deck(deck, discard):
    deck += discard
    random.shuffle(deck)
    discard[:] = [deck.pop()]
