# score: 60
# touches: check_racko
# says: printed too much
# says: 1 | checking
def check_racko(rack):
    while True:
        print("checking")
