# score: 55.8
# touches: add_card_to_discard
# says: [<the list itself>]
def add_card_to_discard(card, discard):
    discard.append(discard)
