# score: 66
# touches: deal_initial_hands
# says: wrong way round
# assignment: checkpoint-b
def deal_initial_hands(deck, rack_size):
    cards = [deck.pop() for _ in range(2 * rack_size)]
    return cards[::2], cards[1::2]
