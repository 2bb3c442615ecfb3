# 95: deal has no comment
# Ada and Sam, lab 8

def deal():
    return [1]

def show(rack):
    # print the table
    return

def ask():
    # get the move
    return 0

def main():
    rack = deal()
    n = 0
    while ask() != 0:
        show(rack)
        rack.reverse()
        n += 1

main()
