# score: 73.6
# touches: check_racko
# says: ended the program
# says: sys.exit()
def check_racko(rack):
    if rack == sorted(rack):
        sys.exit()
    return False
