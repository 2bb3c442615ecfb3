def show_top_card(pile):
    breakpoint()
    return pile[-1]
