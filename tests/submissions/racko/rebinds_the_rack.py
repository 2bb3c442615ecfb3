# score: 64.6
# touches: find_and_replace
# says: leaves the caller's list as it was
def find_and_replace(new_card, card_to_be_replaced, rack, discard):
    rack = [new_card if card == card_to_be_replaced else card for card in rack]
    discard.append(card_to_be_replaced)
