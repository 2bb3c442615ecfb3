# 90: main uses top here before
def deal():
    "deals cards"
    return [1]
def flip():
    "turns a card up"
    return 3
def ask():
    "asks a move"
    return 0
def main():
    rack = deal()
    while ask() != 0:
        print(rack, top)
        top = flip()
        rack.append(top)
main()
