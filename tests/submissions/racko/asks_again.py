# score: 87.4
# touches: play_hand
# says: It asks again
def ask_yes_or_no():
    answer = ask("Do you want it? (yes or no): ")
    return answer == "yes" if answer in ("yes", "no") else ask_yes_or_no()
