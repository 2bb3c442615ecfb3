# score: 52.6
# touches: play_hand
# says: treats no as yes
def ask_yes_or_no():
    answer = ask("Do you want it? (yes or no): ")
    return answer == "yes" or "YES"
