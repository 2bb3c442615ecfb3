"""Suggestion 2: hold on to two cards that need only one more to meld."""

from gin import Strategy, best_arrangement


def are_partners(a, b):
    return a != b and (a.rank == b.rank or (a.suit == b.suit and abs(a.rank - b.rank) <= 2))


class MyStrategy(Strategy):
    def discard(self, view):
        deadwood = best_arrangement(view.hand).deadwood
        lonely = [a for a in deadwood if not any(are_partners(a, b) for b in deadwood)]
        if lonely:
            return max(lonely, key=lambda card: card.rank)
        return super().discard(view)
