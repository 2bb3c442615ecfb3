# score: 73.6
# touches: check_racko
# says: looks past the last card
# says: IndexError
def check_racko(rack):
    for i in range(len(rack)):
        if rack[i] > rack[i + 1]:
            return False
    return True
