# score: 65.6
# touches: find_and_replace
# says: as a position
def find_and_replace(new_card, card_to_be_replaced, rack, discard):
    discard.append(rack[card_to_be_replaced])
    rack[card_to_be_replaced] = new_card
