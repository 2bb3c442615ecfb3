# score: 91.2
# touches: play_hand
# says: not their first letters
def ask_yes_or_no():
    answer = ask("Do you want it? (yes or no): ")
    if answer not in ("yes", "no", "y", "n"):
        sys.exit(1)
    return answer[0] == "y"
