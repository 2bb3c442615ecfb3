# score: 50.8
# touches: add_card_to_discard
# says: more and more memory
# says: `discard` keeps growing
def add_card_to_discard(card, discard):
    for other in discard:
        discard.append(card)
    discard.append(card)
