# score: 0
# says: Tabs and spaces are mixed
# whole file: yes
def get_top_card(pile):
        card = pile.pop()
	return card
