# score: 73.6
# touches: check_racko
# says: still running at the time limit
# says: in check_racko
# says: while slot < len(rack) - 1:
def check_racko(rack):
    slot = 0
    while slot < len(rack) - 1:
        if rack[slot] > rack[slot + 1]:
            return False
    return True
