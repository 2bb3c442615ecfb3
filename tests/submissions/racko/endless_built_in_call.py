# score: 39
# touches: show_top_card
# says: still running at the time limit
def show_top_card(pile):
    return sum(range(10**13))
