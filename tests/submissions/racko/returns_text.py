# score: 60
# touches: check_racko
# says: without quotes
def check_racko(rack):
    return "True" if rack == sorted(rack) else "False"
