# score: 95
# touches: play_hand
# says: Spaces before or after
def ask_yes_or_no():
    answer = input("Do you want it? (yes or no): ").lower()
    if answer not in ("yes", "no"):
        sys.exit(1)
    return answer == "yes"
