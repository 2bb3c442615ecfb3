# 95: main uses score
def deal():
    "deals cards"
    return [1]
def show(rack):
    "shows cards"
    return
def won(rack):
    "is it sorted"
    return False
def main():
    rack = deal()
    n = 0
    while not won(rack):
        show(rack)
        rack.append(1)
        n += 1
    print(score)
main()
