# score: 100
import os
import time


def show_table(rack, deck, discard):
    time.sleep(30)
    os.system("cls" if os.name == "nt" else "clear")
    print("\033[2J\033[H" + "-" * 50)
    print(f"Deck: {deck}\nDiscard pile: {discard}\nYour current rack is: {rack}")
