# score: 95
# touches: play_hand
# says: Letter case must not matter
def ask_yes_or_no():
    answer = input("Do you want it? (yes or no): ").strip()
    if answer not in ("yes", "no"):
        sys.exit(1)
    return answer == "yes"
