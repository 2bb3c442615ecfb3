# score: 47.6
# touches: get_top_card
# says: last item of its list
def get_top_card(pile):
    return pile.pop(0)
