# score: 60
# touches: check_racko
# says: endless recursion
# says: return check_racko(rack)
def check_racko(rack):
    return check_racko(rack)
