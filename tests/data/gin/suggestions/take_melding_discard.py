"""Suggestion 1: take the top discard when it goes into a meld."""

from gin import Strategy, best_arrangement


class MyStrategy(Strategy):
    def draw(self, view):
        top = view.top_discard
        if top is not None and top not in best_arrangement([*view.hand, top]).deadwood:
            return "discard"
        return "deck"
