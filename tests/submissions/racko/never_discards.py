# score: 69.4
# touches: find_and_replace
# says: has vanished
def find_and_replace(new_card, card_to_be_replaced, rack, discard):
    rack[rack.index(card_to_be_replaced)] = new_card
