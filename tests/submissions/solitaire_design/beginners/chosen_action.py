# 100:

def take(rack):
    return  # takes the face-up card

def draw(rack):
    return
    # draws a card

def ask(prompt, is_legal):
    """Asks until is_legal likes the answer."""
    return 1 if is_legal(1) else 0

def legal_choice(n):
    """0, 1 and 2 are legal."""
    return True

def main():
    rack = [3, 1]
    for turn in range(1, 100000):
        c = ask("Move? ", legal_choice)
        if c == 0:
            break
        action = take if c == 1 else draw
        action(rack)
        print("turn", turn)

main()
