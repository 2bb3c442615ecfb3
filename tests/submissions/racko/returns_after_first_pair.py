# score: 80.4
# touches: check_racko
# says: misses some cards
def check_racko(rack):
    for i in range(len(rack) - 1):
        return rack[i] < rack[i + 1]
    return True
