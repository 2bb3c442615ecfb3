# score: 86
# touches: computer_play
# says: another slot
# assignment: checkpoint-b
def home_slot(card, rack, num_cards):
    return min((card - 1) // (num_cards // len(rack)), len(rack) - 1)
