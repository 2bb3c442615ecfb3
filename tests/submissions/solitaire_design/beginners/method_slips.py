# 90: besides the object itself

class Game:
    def show(self):
        """Print the table."""
        return

    def ask(self):
        """0, 1 or 2."""
        return 0

    def move(self):
        """Carry out a choice."""
        return

    def won(self):
        return False

def main():
    game = Game()
    while not game.won():
        game.show()
        c = game.ask()
        if c == 0:
            break
        game.move(c)

main()
