# score: 0
# says: line 1
# says: def show_top_card(pile)
# says: ^
# says: Put a colon
# whole file: yes
def show_top_card(pile)
    return pile[-1]
