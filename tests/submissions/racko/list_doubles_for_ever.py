# score: 39
# touches: show_top_card
# says: more and more memory
# says: `cards` keeps growing
def show_top_card(pile):
    cards = list(pile)
    while True:
        cards += cards
