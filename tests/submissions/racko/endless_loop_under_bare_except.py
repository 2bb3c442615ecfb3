# score: 61.6
# touches: find_and_replace
# says: stuck here
# says: in find_and_replace
# says: while True:
def find_and_replace(new_card, card_to_be_replaced, rack, discard):
    while True:
        try:
            show_top_card(rack)
        except:
            pass
