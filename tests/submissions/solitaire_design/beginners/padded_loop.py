# 85: 3 or more steps

def start():
    """Set up."""
    return {}

def over(game):
    """Won or quit?"""
    return True

def play_turn(game):
    """Everything in a turn."""
    return

def main():
    game = start()
    while not over(game):
        print()
        play_turn(game)
        print()

main()
