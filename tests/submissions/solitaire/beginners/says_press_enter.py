# 100:
import random

class Pile:
    def __init__(self, cards):
        self.cards = list(cards)
    def top(self):
        return self.cards.pop(random.randrange(len(self.cards)))

def read(question, legal):
    while True:
        try:
            n = int(input(question))
            if n in legal:
                return n
        except ValueError:
            pass
        question = "That won't do. Are you sure? Try again? "

def main():
    deck = Pile(range(1, 41))
    rack = [deck.top() for _ in range(10)]
    turns = 0
    while rack != sorted(rack):
        up = deck.top()
        print("Rack:", tuple(rack))
        print("Discard:", up)
        print("1 take / 2 draw / 0 quit")
        move = read("Name your move and press Enter: ", {0, 1, 2})
        if not move:
            break
        card = up
        if move == 2:
            card = deck.top()
            deck.cards.append(up)
            print("Drawn:", card)
        where = read("Ready? Say where, then press Enter: ", range(2 - move, 11))
        if where:
            card, rack[where - 1] = rack[where - 1], card
        deck.cards.append(card)
        turns += 1
    print("Turns:", turns)
    print("Run me to play again? Sure!")

main()
