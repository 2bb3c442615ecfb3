"""Suggestion 5: remember the discards, and don't wait for a card that has gone."""

from gin import ALL_CARDS, Strategy, best_arrangement, is_meld


class MyStrategy(Strategy):
    def __init__(self):
        self.gone = set()

    def draw(self, view):
        if view.turn == 1:
            self.gone = set()
        self.gone.update(view.discard_pile)
        return "deck"

    def discard(self, view):
        deadwood = best_arrangement(view.hand).deadwood
        hopeless = [card for card in deadwood if not self.has_hope(card, deadwood, view.hand)]
        if hopeless:
            return max(hopeless, key=lambda card: card.rank)
        return super().discard(view)

    def has_hope(self, card, deadwood, hand):
        near = [c for c in ALL_CARDS if c.rank == card.rank or abs(c.code - card.code) <= 2]
        partners = [c for c in near if c in deadwood and c != card]
        to_come = [c for c in near if c not in self.gone and c not in hand]
        return any(is_meld([card, partner, third]) for partner in partners for third in to_come)
