# score: 66.8
# touches: play_hand
# says: asks for more input, at the prompt `Press Enter to go on`
one_turn = play_hand


def turn_and_pause(rack, deck, discard):
    one_turn(rack, deck, discard)
    input("Press Enter to go on")


play_hand = turn_and_pause
