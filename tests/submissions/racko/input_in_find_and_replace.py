# score: 61.6
# touches: find_and_replace
# says: find_and_replace must not call input()
def find_and_replace(new_card, card_to_be_replaced, rack, discard):
    old = int(input("Which card? "))
    rack[rack.index(old)] = new_card
    discard.append(old)
