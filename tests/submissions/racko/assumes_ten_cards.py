# score: 78.2
# touches: check_racko
# says: exactly ten cards
def check_racko(rack):
    for i in range(9):
        if rack[i] > rack[i + 1]:
            return False
    return True
