# 85: This loop can never end

def show(rack):
    # prints the rack
    return

def move(rack):
    # makes a move
    return

def check(rack):
    # sees whether the rack is sorted
    return

def report(turns):
    # prints the count
    return

def main():
    rack = []
    turns = 0
    won = False
    while not won:
        show(rack)
        move(rack)
        check(rack)
        turns += 1
    report(turns)

main()
