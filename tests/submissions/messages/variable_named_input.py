WANT = "Do you want it? (yes or no): "


def play_hand(rack, deck, discard):  # only the no, no turn
    print("The top discard card is", discard[-1])
    input(WANT)
    print("The card from the deck is", deck[-1])
    input(WANT)
    discard.append(deck.pop())
    print("Your new rack is:", rack)


input = "yes"
