# score: 49.8
# touches: add_card_to_discard
# says: other parameters
# says: def add_card_to_discard(discard, card):
def add_card_to_discard(discard, card):
    discard.append(card)
