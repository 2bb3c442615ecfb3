# 95: None of your functions has a parameter
rack = []
turns = 0

def deal():
    """Fill the rack."""
    return

def move():
    """Ask and play."""
    return

def over():
    """Won or quit?"""
    return False

def main():
    global turns
    deal()
    while not over():
        print(rack[0])
        move()
        turns += 1

main()
