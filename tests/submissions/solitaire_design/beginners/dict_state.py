# 100:
def new_game():
    """
    Purpose: sets up
    Parameters: none
    Returns: the state
    """
    return {}

def get_choice(state):
    """
    Purpose: asks
    Returns: 0, 1 or 2
    """
    return 1

def apply(state, choice):
    """
    Purpose: moves cards
    """
    return

def main():
    state = new_game()
    while not state["won"]:
        choice = get_choice(state)
        apply(state, choice)
        state["turns"] += 1
    print("Turns:", state["turns"])

main()
