# score: 0
# says: unexpected indent
# says: Line them up
# whole file: yes
def get_top_card(pile):
    card = pile.pop()
        return card
