# score: 66
# touches: deal_initial_hands
# says: one card to each in turn
# assignment: checkpoint-b
def deal_initial_hands(deck, rack_size):
    computer = [deck.pop() for _ in range(rack_size)]
    return [deck.pop() for _ in range(rack_size)], computer
