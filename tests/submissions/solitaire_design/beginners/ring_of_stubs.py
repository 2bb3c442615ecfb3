# 90: never called by main
def deal():
    "deals cards"
    return [1]
def show(rack):
    "shows cards"
    return
def ask():
    "asks a move"
    return 0
def take(rack):
    "takes the card"
    draw(rack)
    return
def draw(rack):
    "draws a card"
    take(rack)
    return
def main():
    rack = deal()
    n = 0
    while True:
        show(rack)
        if ask() == 0:
            return
        n += 1
main()
