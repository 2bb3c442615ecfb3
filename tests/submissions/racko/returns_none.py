# score: 84
# touches: check_racko
# says: reached no `return`
def check_racko(rack):
    if rack == sorted(rack):
        return True
