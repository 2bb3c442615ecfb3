# score: 0
# says: “ (left double quotation mark)
# says: type a plain "
# whole file: yes
def play_hand(rack, deck, discard):
    print(“The top discard card is”, discard[-1])
