!pip install colorama


def show_top_card(pile):
    return pile[-1]
