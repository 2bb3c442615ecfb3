# score: 89.8
# touches: play_hand
# says: ends the program at once
def ask_for_card(rack):
    while True:
        try:
            card = int(input("Enter the number of the card you want to kick out: "))
            rack.index(card)
            return card
        except:
            print("Try again")
