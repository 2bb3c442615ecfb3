# score: 84
# touches: check_racko
# says: ended without a `return`
def check_racko(rack):
    if rack == sorted(rack):
        return True
