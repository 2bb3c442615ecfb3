def find_and_replace(cards, old, new, pile):
    cards[cards.index(old)] = new
    pile.append(old)
