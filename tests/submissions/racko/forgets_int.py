# score: 64.2
# touches: play_hand
# says: treats `5` as invalid, but it is valid
# says: never equals the number
def ask_for_card(rack):
    card = ask("Enter the number of the card you want to kick out: ")
    if card not in rack:
        print("Not in your rack")
        sys.exit(1)
    return card
