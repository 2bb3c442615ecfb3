def show_top_card(pile):
    return pile[-1]


def main():
    print("the game")
