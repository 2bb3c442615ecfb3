# 90: apend
def deal():
    "deals cards"
    return [1]
def show(rack):
    "shows cards"
    return
def move(rack):
    "one move"
    return
def main():
    rack = deal() + [0]
    n = 0
    while rack != sorted(rack):
        show(rack)
        move(rack)
        n += 1
    scores = []
    scores.apend(n)
main()
