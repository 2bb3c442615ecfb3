# score: 44
# touches: play_hand
# says: in the same way on valid input
def ask_yes_or_no():
    ask("Do you want it? (yes or no): ")
    sys.exit(1)
