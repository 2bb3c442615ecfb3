# 100:
class Game:
    """The cards."""
    def __init__(self):
        """Deal the cards for a new game."""
        self.rack = [3, 2, 1]
        return
    def show(self):
        """Print the rack and face-up card."""
        return
    def ask(self):
        """Ask for a legal choice."""
        return 1
    def move(self, choice):
        """Carry out one move."""
        return
    def won(self):
        """Is the rack in order?"""
        return False
def main():
    g = Game()
    turns = 0
    while not g.won():
        g.show()
        c = g.ask()
        if c == 0:
            break
        g.move(c)
        turns += 1
    print(turns)
main()
