# 100:
class Racko:
    def __init__(self):
        self.rack = self.deal()
        self.moves = {1: self.take, 2: self.draw}

    def deal(self):
        """Ten cards."""
        return [2, 1]

    def take(self):
        """Use the face-up card."""
        return

    def draw(self):
        """Use the deck."""
        return

    def ask(self):
        """The choice."""
        return 1

    def main(self):
        turns = 0
        while True:
            choice = self.ask()
            if choice == 0:
                break
            self.moves[choice]()
            turns += 1

Racko().main()
