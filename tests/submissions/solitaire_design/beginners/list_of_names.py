# 50: doesn't call it
def deal(x):
    "deals cards"
    return
def show(x):
    "shows cards"
    return
def move(x):
    "moves cards"
    return
def main():
    steps = [deal, show, move]
    n = 0
    while n < 3:
        print(steps)
        print(n)
        n += 1
main()
