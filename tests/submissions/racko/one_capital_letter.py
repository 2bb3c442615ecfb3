# score: 98
# touches: play_hand
# says: line 4 of the output: `Rack` should be `rack`
# says: This costs at most 2 points in all
def play_hand(rack, deck, discard):
    card = show_top_card(discard)
    print("The top discard card is", card)
    if ask_yes_or_no():
        find_and_replace(get_top_card(discard), ask_for_card(rack), rack, discard)
    else:
        card = get_top_card(deck)
        print("The card from the deck is", card)
        if ask_yes_or_no():
            find_and_replace(card, ask_for_card(rack), rack, discard)
        else:
            add_card_to_discard(card, discard)
    print("Your new Rack is:", rack)
