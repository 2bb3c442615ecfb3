"""A second correct solution that shares no code with the reference, not even main."""

import os
import sys
from itertools import pairwise
from random import seed
from random import shuffle as mix

show_top_card = lambda p: p[len(p) - 1]  # noqa: E731


def get_top_card(stack):
    *stack[:], top = stack
    return top


def add_card_to_discard(c, heap):
    heap += [c]
    return heap


def check_racko(hand):
    return all(a < b for a, b in pairwise(hand))


def find_and_replace(new, old, hand, heap, quietly=True):
    hand[:] = [{old: new}.get(c, c) for c in hand]
    heap.insert(len(heap), old)
    return hand, heap


class Prompt:
    def __init__(self, text, choices):
        self.text, self.choices = text, choices

    def __call__(self):
        print(self.text)
        reply = sys.stdin.readline().strip().upper()
        if reply not in self.choices:
            print("Sorry:", repr(reply), flush=True)
            os._exit(3)
        return self.choices[reply]


def play_hand(hand, stock, heap):
    wanted = Prompt("Do you want it? (yes or no):", {"YES": True, "NO": False})
    victim = Prompt("Enter the number of the card you want to discard:", {str(c): c for c in hand})
    for source, text in (heap, "The top discard card is"), (stock, "The card from the deck is"):
        print("\n" + text, source[-1])
        if wanted():
            find_and_replace(source.pop(), victim(), hand, heap)
            break
    else:
        heap.append(stock.pop())
    print("Your new rack is:  [" + ",".join(map(str, hand)) + "]")


def shuffle(cards):
    cards.sort()
    mix(cards)


def deal_initial_hands(stock, size):
    dealt = [stock.pop() for _ in range(size * 2)]
    return [dealt[1::2], dealt[::2]]


def refill_deck(stock, heap):
    while heap:
        stock.append(heap.pop())
    shuffle(stock)
    heap[:] = [stock.pop()]


def computer_play(hand, stock, heap, highest):
    homes = {c: (c - 1) * len(hand) // highest for c in range(1, highest + 1)}
    open_slots = {i for i, c in enumerate(hand) if homes[c] != i}
    c = (heap if homes[heap[-1]] in open_slots else stock).pop()
    if homes[c] in open_slots:
        hand[homes[c]], c = c, hand[homes[c]]
    heap.append(c)


def game(versus, option):
    seed(int(option["--seed"]) if "--seed" in option else None)
    stock = list(range(1, int(option.get("--cards", 60)) + 1))
    if "--deck" in option:
        stock = [int(c) for c in option["--deck"].split(",")]
    else:
        shuffle(stock)
    size, highest = int(option.get("--rack-size", 10)), max(stock)
    if versus:
        mine, its = deal_initial_hands(stock, size)
    else:
        mine, its = [stock.pop() for _ in range(size)], [2, 1]
    heap, turn = [stock.pop()], 0
    while not (check_racko(mine) or check_racko(its)):
        if not stock and not versus:
            return "The deck is empty. Game over."
        if not stock:
            print("The deck is empty. Shuffling the discard pile into a new deck.")
            refill_deck(stock, heap)
        if versus and turn % 2:
            computer_play(its, stock, heap, highest)
            print("Computer rack is:", its)
        else:
            print(f"{'':-<50}\nDeck: {stock}\nDiscard pile: {heap}\nYour current rack is: {mine}")
            print(f"Computer rack is: {its}" * versus)
            play_hand(mine, stock, heap)
        turn += 1
    who, cards = ("You win", mine) if check_racko(mine) else ("The computer wins", its)
    return f"Rack-O! {who} with {cards}"


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--versus"]
    print(game("--versus" in sys.argv, dict(zip(words[::2], words[1::2], strict=True))))
