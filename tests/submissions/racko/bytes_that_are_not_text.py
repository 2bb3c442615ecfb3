# score: 95
# touches: show_top_card
# says: \xff
def show_top_card(pile):
    sys.stdout.buffer.write(b"\xff\xfe\x00")
    return pile[-1]
