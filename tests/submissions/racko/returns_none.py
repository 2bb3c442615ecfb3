# score: 84
# touches: check_racko
# says: without reaching a `return`
def check_racko(rack):
    if rack == sorted(rack):
        return True
