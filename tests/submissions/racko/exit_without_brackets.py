# score: 87.4
# touches: play_hand
# says: without round brackets
def ask_yes_or_no():
    answer = ask("Do you want it? (yes or no): ")
    if answer not in ("yes", "no"):
        sys.exit
    return answer == "yes"
