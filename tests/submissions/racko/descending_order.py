# score: 73.6
# touches: check_racko
# says: testing for highest to lowest
def check_racko(rack):
    return rack == sorted(rack, reverse=True)
