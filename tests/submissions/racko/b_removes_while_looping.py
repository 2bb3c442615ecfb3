# score: 82
# touches: refill_deck
# says: skips items
# assignment: checkpoint-b
def refill_deck(deck, discard):
    for card in discard:
        deck.append(card)
        discard.remove(card)
    shuffle(deck)
    discard.append(deck.pop())
