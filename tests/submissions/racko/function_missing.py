# score: 39
# touches: show_top_card
# says: no function called show_top_card
# says: def show_top_card(pile):
# without: show_top_card

