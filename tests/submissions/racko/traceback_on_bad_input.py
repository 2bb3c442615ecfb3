# score: 100
# says: stops with a traceback
def ask_for_card(rack):
    return rack[rack.index(int(input("Enter the number of the card you want to kick out: ")))]
