# score: 61.6
# touches: find_and_replace
# says: other parameters
# says: def find_and_replace(new_card, old_card, rack):
def find_and_replace(new_card, old_card, rack):
    rack[rack.index(old_card)] = new_card
