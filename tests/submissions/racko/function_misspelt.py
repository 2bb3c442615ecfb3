# score: 51.4
# touches: find_and_replace
# says: has findAndReplace
# says: spelt exactly find_and_replace
# without: find_and_replace
def findAndReplace(new_card, card_to_be_replaced, rack, discard):
    rack[rack.index(card_to_be_replaced)] = new_card
    discard.append(card_to_be_replaced)
