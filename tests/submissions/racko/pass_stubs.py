# score: 44
# touches: play_hand
# says: play_hand isn't written yet
# says: printed too much
# says: 2 | Deck: [8, 3, 2]
def play_hand(rack, deck, discard):
    pass
