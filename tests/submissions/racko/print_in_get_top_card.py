# score: 97
# touches: get_top_card
# says: get_top_card must not print
def get_top_card(pile):
    print("taking", pile[-1])
    return pile.pop()
