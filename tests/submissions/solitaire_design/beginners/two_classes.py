# 100:
import random

class Deck:
    def __init__(self):
        self.cards = list(range(1, 41))

    def shuffle(self):
        """Mix the cards."""
        return

    def pop(self):
        """Take the top card."""
        return 7

class Rack:
    def __init__(self, deck):
        self.cards = [deck.pop() for _ in range(10)]

    def __str__(self):
        return "Rack: ..."

    @property
    def in_order(self):
        """Has the player won?"""
        return False

    def swap(self, slot, card):
        """Put the card in and give back the old one."""
        return 3

    @staticmethod
    def ask(low, high):
        """Get a legal number."""
        return 0

def main():
    deck = Deck()
    random.shuffle(deck.cards)
    rack = Rack(deck)
    while not rack.in_order:
        print(rack)
        if Rack.ask(0, 2) == 0:
            break
        deck.cards.append(rack.swap(rack.ask(1, 10), deck.pop()))
        deck.cards.pop(0)
        deck.shuffle()

main()
