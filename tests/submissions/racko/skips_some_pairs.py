# score: 85.2
# touches: check_racko
# says: misses some cards
def check_racko(rack):
    for i in range(0, len(rack) - 1, 2):
        if rack[i] > rack[i + 1]:
            return False
    return True
