# 76: needs at least 3

def show(rack):
    """Print the table."""
    return

def move(rack):
    """Ask and play. False to quit."""
    return False

def main():
    rack, turns, going = [], 0, True
    while going:
        show(rack)
        going = move(rack)
        turns += 1

main()
