# score: 67
# touches: check_racko
# says: rearranges the player's cards
def check_racko(rack):
    before = list(rack)
    rack.sort()
    return before == rack
