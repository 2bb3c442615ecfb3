# score: 55.8
# touches: add_card_to_discard
# says: leaves the caller's list as it was
def add_card_to_discard(card, discard):
    discard = discard + [card]
