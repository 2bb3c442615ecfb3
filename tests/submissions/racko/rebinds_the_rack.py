# score: 64.6
# touches: find_and_replace
# says: The rack hasn't changed
def find_and_replace(new_card, card_to_be_replaced, rack, discard):
    rack = [new_card if card == card_to_be_replaced else card for card in rack]
    discard.append(card_to_be_replaced)
