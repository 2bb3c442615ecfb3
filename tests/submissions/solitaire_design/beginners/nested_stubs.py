# 100:
import itertools

def main():
    def deal():
        # ten cards
        return [3, 1]

    def show(rack):
        # print the table
        return

    def step(rack):
        # one move; None if the player quits
        return None

    rack = deal()
    for turn in itertools.count():
        show(rack)
        outcome = step(rack)
        if outcome is None:
            break
        print("That was turn " + str(turn) + ": " + outcome)

main()
