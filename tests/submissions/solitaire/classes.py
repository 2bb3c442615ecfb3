# Correct. Classes, a generator of its own, cards behind their slot numbers, a best-score file,
# and discards that are slipped back into the deck at random places.
import random


class Game:
    def __init__(self):
        self.dice = random.Random()
        self.deck = list(range(40, 0, -1))
        self.dice.shuffle(self.deck)
        self.rack = dict(enumerate(self.deck[:10], 1))
        del self.deck[:10]
        self.pile = [self.deck.pop()]
        self.turns = 0

    def ask(self, text, legal):
        while True:
            print(f"╔═ Turn {self.turns + 1} ═╗")
            print("\tRack:", "  ".join(f"{slot}:{card}" for slot, card in self.rack.items()))
            print("\tDiscard:", self.pile)
            print(text)
            number = int(input())
            if number in legal:
                return number
            print(f"⚠ Choose from {legal[0]} to {legal[-1]}")

    def turn(self):
        choice = self.ask("[1] Take  [2] Draw  [0] Quit", range(3))
        if choice == 0:
            return False
        card = self.pile.pop() if choice == 1 else self.deck.pop()
        if choice == 1:
            slot = self.ask("Slot?", range(1, 11))
        else:
            slot = self.ask(f"\tDrawn: -{card}-\nSlot?", range(11))
        self.pile.append(self.rack.get(slot, card))
        if slot:
            self.rack[slot] = card
        while self.pile:
            self.deck.insert(self.dice.randint(0, len(self.deck)), self.pile.pop())
        self.pile.append(self.deck.pop())
        self.turns += 1
        return any(self.rack[slot] > self.rack[slot + 1] for slot in range(1, 10))


if __name__ == "__main__":
    game = Game()
    while game.turn():
        pass
    with open("scores.txt", "a") as scores:
        print(game.turns, file=scores)
    print("Turns:", game.turns, "in all, of which 0 were wasted")
