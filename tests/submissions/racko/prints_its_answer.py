# score: 70.6
# touches: check_racko
# says: must return its answer
def check_racko(rack):
    print(rack == sorted(rack))
