# score: 44
# touches: play_hand
# says: waits for input before it has printed `Do you want it?
def ask_yes_or_no():
    answer = ask("")
    print("Do you want it? (yes or no): ", end="")
    return {"yes": True, "no": False}[answer]
